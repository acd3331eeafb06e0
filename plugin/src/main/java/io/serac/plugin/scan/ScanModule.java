package io.serac.plugin.scan;

import com.google.inject.Binder;
import com.google.inject.Module;
import com.google.inject.Provides;
import com.google.inject.Singleton;
import io.airlift.concurrent.BoundedExecutor;
import io.serac.planner.ScanPlanner;
import io.serac.planner.manifest.ManifestCache;
import io.serac.plugin.connector.Extensions;
import io.serac.plugin.table.SeracTableHandle;
import io.trino.spi.catalog.CatalogName;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

import static com.google.inject.Scopes.SINGLETON;
import static io.airlift.bootstrap.ClosingBinder.closingBinder;
import static io.airlift.concurrent.Threads.daemonThreadsNamed;
import static io.airlift.configuration.ConfigBinder.configBinder;
import static org.weakref.jmx.guice.ExportBinder.newExporter;

public class ScanModule
        implements Module
{
    @Override
    public void configure(Binder binder)
    {
        configBinder(binder).bindConfig(ScanConfig.class);
        Extensions.bindProperties(binder, ScanSession.class);
        Extensions.bindSplits(binder, SeracTableHandle.class, ScanSplitManager.class);
        Extensions.bindSplits(binder, AggregateHandle.class, ScanSplitManager.class);
        Extensions.bindPartitioning(binder, ScanPartitioning.Handle.class, ScanPartitioning.class);
        binder.bind(ScanSplitManager.class).in(SINGLETON);
        binder.bind(Placement.class).in(SINGLETON);
        binder.bind(ScanPushdown.class).in(SINGLETON);
        binder.bind(Scans.class).in(SINGLETON);
        closingBinder(binder).registerExecutor(ExecutorService.class);
        newExporter(binder).export(ManifestCache.class).withGeneratedName();
    }

    /// For blocking work of any feature. It has no limit of its own: each user bounds what it submits.
    @Provides
    @Singleton
    static ExecutorService executor(CatalogName catalogName)
    {
        return Executors.newCachedThreadPool(daemonThreadsNamed("serac-" + catalogName + "-%s"));
    }

    @Provides
    @Singleton
    static ManifestCache manifestCache(ScanConfig config)
    {
        return new ManifestCache(config.getManifestCacheSize().toBytes());
    }

    @Provides
    @Singleton
    static ScanPlanner planner(ManifestCache cache, ExecutorService executor, ScanConfig config)
    {
        return new ScanPlanner(cache, new BoundedExecutor(executor, config.getPlanningThreads()), config.getPlanningThreads());
    }
}
