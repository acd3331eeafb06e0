package io.serac.plugin.write;

import com.google.inject.Binder;
import com.google.inject.Module;
import io.serac.plugin.connector.Extensions;
import io.serac.plugin.write.file.DataWriters;
import io.serac.plugin.write.partition.WritePartitioning;
import io.trino.spi.connector.ConnectorNodePartitioningProvider;
import io.trino.spi.connector.ConnectorPageSinkProvider;

import java.util.stream.Stream;

import static com.google.inject.Scopes.SINGLETON;
import static com.google.inject.multibindings.OptionalBinder.newOptionalBinder;
import static io.airlift.configuration.ConfigBinder.configBinder;

public class WriteModule
        implements Module
{
    @Override
    public void configure(Binder binder)
    {
        configBinder(binder).bindConfig(WriteConfig.class);
        Extensions.bindProperties(binder, WriteSession.class);
        Stream.of(DataWriters.class, WriteCommits.class, Inserts.class, RowChanges.class).forEach(service -> binder.bind(service).in(SINGLETON));
        newOptionalBinder(binder, ConnectorPageSinkProvider.class).setBinding().to(PageSinks.class).in(SINGLETON);
        newOptionalBinder(binder, ConnectorNodePartitioningProvider.class).setBinding().to(WritePartitioning.class).in(SINGLETON);
    }
}
