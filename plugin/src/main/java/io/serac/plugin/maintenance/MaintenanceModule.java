package io.serac.plugin.maintenance;

import com.google.inject.Binder;
import com.google.inject.multibindings.ProvidesIntoSet;
import io.airlift.configuration.AbstractConfigurationAwareModule;
import io.serac.plugin.connector.Extensions;
import io.serac.plugin.ddl.TablePurger;
import io.serac.plugin.execute.TableProcedures;
import io.serac.plugin.maintenance.cleanup.CleanupConfig;
import io.serac.plugin.maintenance.cleanup.ExpireSnapshots;
import io.serac.plugin.maintenance.cleanup.Ownerships;
import io.serac.plugin.maintenance.cleanup.Purge;
import io.serac.plugin.maintenance.cleanup.RemoveOrphanFiles;
import io.serac.plugin.maintenance.cleanup.Retention;
import io.serac.plugin.maintenance.rewrite.Optimize;
import io.serac.plugin.maintenance.rewrite.OptimizeManifests;
import io.serac.plugin.maintenance.rewrite.RewriteCommits;
import io.serac.plugin.maintenance.rewrite.RewritePageSources;
import io.serac.plugin.maintenance.rewrite.RewriteScan;
import io.serac.plugin.maintenance.rewrite.RewriteSplit;
import io.serac.plugin.maintenance.rewrite.RewriteSplits;
import io.trino.spi.procedure.Procedure;

import java.util.stream.Stream;

import static com.google.inject.Scopes.SINGLETON;
import static com.google.inject.multibindings.OptionalBinder.newOptionalBinder;

public class MaintenanceModule
        extends AbstractConfigurationAwareModule
{
    @Override
    protected void setup(Binder binder)
    {
        if (buildConfigObject(CleanupConfig.class).isPurgeOnDrop()) {
            newOptionalBinder(binder, TablePurger.class).setBinding().to(Purge.class);
        }
        Extensions.bindProperties(binder, Retention.class);
        Extensions.bindSplits(binder, RewriteScan.class, RewriteSplits.class);
        Extensions.bindPageSources(binder, RewriteSplit.class, RewritePageSources.class);

        TableProcedures.bind(binder, Optimize.class, "optimize", "rewrite_data_files");
        TableProcedures.bind(binder, OptimizeManifests.class, "optimize_manifests", "rewrite_manifests");
        TableProcedures.bind(binder, ExpireSnapshots.class, "expire_snapshots");
        TableProcedures.bind(binder, RemoveOrphanFiles.class, "remove_orphan_files");
        TableProcedures.bind(binder, TimeToLive.class, "ttl");
        TableProcedures.bind(binder, Rollback.ToSnapshot.class, "rollback_to_snapshot", "set_current_snapshot");
        TableProcedures.bind(binder, Rollback.ToTimestamp.class, "rollback_to_timestamp");

        Stream.of(Rollback.class, Purge.class, Ownerships.class, RewriteCommits.class).forEach(service -> binder.bind(service).in(SINGLETON));
    }

    @ProvidesIntoSet
    static Procedure rollbackToSnapshot(Rollback rollback)
    {
        return rollback.procedure();
    }

    @ProvidesIntoSet
    static Procedure purgeTable(Purge purge)
    {
        return purge.procedure();
    }
}
