package io.serac.plugin;

import com.google.inject.Module;
import io.trino.spi.Plugin;
import io.trino.spi.connector.Connector;
import io.trino.spi.connector.ConnectorContext;
import io.trino.spi.connector.ConnectorFactory;

import java.util.List;
import java.util.Map;

/// Serac under another name, with more bindings.
public record ExtendedPlugin(String name, Module module)
        implements Plugin, ConnectorFactory
{
    @Override
    public Iterable<ConnectorFactory> getConnectorFactories()
    {
        return List.of(this);
    }

    @Override
    public String getName()
    {
        return name;
    }

    @Override
    public Connector create(String catalogName, Map<String, String> config, ConnectorContext context)
    {
        return new SeracConnectorFactory().create(catalogName, config, context, module);
    }
}
