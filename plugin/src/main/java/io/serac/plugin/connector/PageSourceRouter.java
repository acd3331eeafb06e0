package io.serac.plugin.connector;

import com.google.inject.Inject;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.ConnectorPageSourceProvider;
import io.trino.spi.connector.ConnectorPageSourceProviderFactory;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorTableCredentials;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.DynamicFilter;
import io.trino.spi.connector.MemoryContext;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

import static java.util.Objects.requireNonNull;

/// Passes each split to the page sources that were registered for its class.
public record PageSourceRouter(Map<Class<?>, ConnectorPageSourceProviderFactory> factories)
        implements ConnectorPageSourceProviderFactory
{
    @Inject
    public PageSourceRouter {}

    @Override
    public ConnectorPageSourceProvider createPageSourceProvider()
    {
        Map<Class<?>, ConnectorPageSourceProvider> providers = new ConcurrentHashMap<>();
        return new ConnectorPageSourceProvider()
        {
            @Override
            public ConnectorPageSource createPageSource(
                    ConnectorTransactionHandle transaction,
                    ConnectorSession session,
                    ConnectorSplit split,
                    ConnectorTableHandle table,
                    Optional<ConnectorTableCredentials> credentials,
                    List<ColumnHandle> columns,
                    DynamicFilter dynamicFilter,
                    MemoryContext memory)
            {
                return providers.computeIfAbsent(split.getClass(), splitClass -> requireNonNull(factories.get(splitClass)).createPageSourceProvider())
                        .createPageSource(transaction, session, split, table, credentials, columns, dynamicFilter, memory);
            }

            @Override
            public long getMemoryUsage()
            {
                long bytes = 0;
                for (ConnectorPageSourceProvider provider : providers.values()) {
                    bytes += provider.getMemoryUsage();
                }
                return bytes;
            }
        };
    }
}
