package io.serac.plugin.read;

import com.google.inject.Inject;
import io.serac.planner.schema.Column;
import io.serac.planner.split.ScanFile;
import io.serac.plugin.scan.AggregateHandle;
import io.serac.plugin.scan.ScanSession;
import io.serac.plugin.scan.ScanSplit;
import io.serac.plugin.table.SeracTableHandle;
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
import org.jspecify.annotations.Nullable;

import java.util.List;
import java.util.Optional;

/// Chooses the page source for each split of a scan.
public record ScanPageSources(TableReaders readers)
        implements ConnectorPageSourceProviderFactory
{
    @Inject
    public ScanPageSources {}

    @Override
    public ConnectorPageSourceProvider createPageSourceProvider()
    {
        return new TaskScan();
    }

    /// What the splits of one scan share within a task.
    private record Shared(TableReader reader, Optional<TopNThreshold> threshold, DynamicAdvice advice) {}

    private final class TaskScan
            implements ConnectorPageSourceProvider
    {
        private volatile @Nullable Shared shared;

        @Override
        public ConnectorPageSource createPageSource(
                ConnectorTransactionHandle transaction,
                ConnectorSession session,
                ConnectorSplit split,
                ConnectorTableHandle table,
                Optional<ConnectorTableCredentials> credentials,
                List<ColumnHandle> handles,
                DynamicFilter dynamicFilter,
                MemoryContext memory)
        {
            if (table instanceof AggregateHandle aggregates) {
                return new AggregatePageSource(shared(session, aggregates.scan(), credentials, DynamicFilter.EMPTY).reader(), aggregates, handles, memory);
            }
            Shared scan = shared(session, (SeracTableHandle) table, credentials, dynamicFilter);
            List<ScanFile> files = ((ScanSplit) split).files().decode();
            List<Column> columns = handles.stream().map(Column.class::cast).toList();
            if (scan.threshold().isPresent()) {
                return new TopNPageSource(scan.reader(), files, columns, scan.threshold().get(), memory);
            }
            return new ScanPageSource(scan.reader(), files, columns, scan.advice(), memory);
        }

        @Override
        public long getMemoryUsage()
        {
            Shared scan = shared;
            return scan == null ? 0 : scan.reader().retainedBytes();
        }

        private synchronized Shared shared(ConnectorSession session, SeracTableHandle handle, Optional<ConnectorTableCredentials> credentials, DynamicFilter dynamicFilter)
        {
            Shared scan = shared;
            if (scan == null) {
                scan = new Shared(
                        readers.create(session, handle.version(), handle.filter(), credentials),
                        handle.hints().topN().map(TopNThreshold::new),
                        new DynamicAdvice(ScanSession.pushdownEnabled(session) ? dynamicFilter : DynamicFilter.EMPTY));
                shared = scan;
            }
            return scan;
        }
    }
}
