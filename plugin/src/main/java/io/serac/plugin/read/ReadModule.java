package io.serac.plugin.read;

import com.google.inject.Binder;
import com.google.inject.Module;
import com.google.inject.multibindings.OptionalBinder;
import io.serac.plugin.connector.Extensions;
import io.serac.plugin.scan.AggregateHandle;
import io.serac.plugin.scan.ScanSplit;
import io.serac.reader.Kernels;
import io.trino.filesystem.cache.CacheKeyProvider;

import static com.google.inject.Scopes.SINGLETON;
import static io.airlift.configuration.ConfigBinder.configBinder;
import static org.weakref.jmx.guice.ExportBinder.newExporter;

public class ReadModule
        implements Module
{
    @Override
    public void configure(Binder binder)
    {
        Kernels.warmUpInBackground();
        OptionalBinder.newOptionalBinder(binder, CacheKeyProvider.class).setBinding().toInstance(new DataFileCacheKeys());
        configBinder(binder).bindConfig(SmallFileCacheConfig.class);
        binder.bind(TableReaders.class).in(SINGLETON);
        binder.bind(ReadCaches.class).in(SINGLETON);
        newExporter(binder).export(ReadCaches.class).withGeneratedName();
        Extensions.bindPageSources(binder, ScanSplit.class, ScanPageSources.class);
        Extensions.bindPageSources(binder, AggregateHandle.Split.class, ScanPageSources.class);
    }
}
