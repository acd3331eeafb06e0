package io.serac.plugin;

import io.serac.plugin.write.statistics.SketchAggregation;
import io.trino.spi.Plugin;
import io.trino.spi.connector.ConnectorFactory;

import java.util.List;
import java.util.Set;

public final class SeracPlugin
        implements Plugin
{
    @Override
    public Iterable<ConnectorFactory> getConnectorFactories()
    {
        return List.of(new SeracConnectorFactory());
    }

    @Override
    public Set<Class<?>> getFunctions()
    {
        return Set.of(SketchAggregation.class);
    }
}
