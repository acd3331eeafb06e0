package io.serac.plugin;

import com.google.inject.Binder;
import io.airlift.configuration.AbstractConfigurationAwareModule;
import io.serac.catalog.CatalogModule;
import io.serac.plugin.archive.ArchiveModule;
import io.serac.plugin.changes.ChangesModule;
import io.serac.plugin.commit.Commits;
import io.serac.plugin.compatibility.CompatibilityModule;
import io.serac.plugin.connector.Extensions;
import io.serac.plugin.connector.PageSourceRouter;
import io.serac.plugin.connector.PartitioningRouter;
import io.serac.plugin.connector.SecurityModule;
import io.serac.plugin.connector.SplitRouter;
import io.serac.plugin.connector.TransactionState;
import io.serac.plugin.connector.Transactions;
import io.serac.plugin.ddl.DdlModule;
import io.serac.plugin.execute.TableProcedures;
import io.serac.plugin.folder.FolderConfig;
import io.serac.plugin.folder.Neighbours;
import io.serac.plugin.hive.HiveModule;
import io.serac.plugin.inspect.InspectModule;
import io.serac.plugin.listing.ListingModule;
import io.serac.plugin.maintenance.MaintenanceModule;
import io.serac.plugin.materialized.MaterializedViewModule;
import io.serac.plugin.read.ReadModule;
import io.serac.plugin.ref.RefModule;
import io.serac.plugin.scan.ScanModule;
import io.serac.plugin.table.TableModule;
import io.serac.plugin.view.ViewModule;
import io.serac.plugin.write.WriteModule;

import static com.google.inject.Scopes.SINGLETON;
import static io.airlift.configuration.ConfigBinder.configBinder;
import static org.weakref.jmx.guice.ExportBinder.newExporter;

/// The connector's features.
public class SeracModule
        extends AbstractConfigurationAwareModule
{
    @Override
    protected void setup(Binder binder)
    {
        binder.bind(SeracConnector.class).in(SINGLETON);
        binder.bind(SeracMetadata.class);
        binder.bind(TransactionState.class);
        binder.bind(Transactions.class).in(SINGLETON);
        binder.bind(SplitRouter.class).in(SINGLETON);
        binder.bind(PartitioningRouter.class).in(SINGLETON);
        binder.bind(PageSourceRouter.class).in(SINGLETON);
        binder.bind(TableProcedures.class).in(SINGLETON);
        binder.bind(Commits.class).in(SINGLETON);
        newExporter(binder).export(Commits.class).withGeneratedName();
        binder.bind(Neighbours.class).in(SINGLETON);
        configBinder(binder).bindConfig(FolderConfig.class);
        install(new Extensions());

        install(new CatalogModule());
        install(new SecurityModule());
        install(new TableModule());
        install(new ScanModule());
        install(new WriteModule());
        install(new InspectModule());
        install(new ChangesModule());
        install(new ReadModule());
        install(new DdlModule());
        install(new RefModule());
        install(new ViewModule());
        install(new ListingModule());
        install(new MaterializedViewModule());
        install(new MaintenanceModule());
        install(new ArchiveModule());
        install(new HiveModule());
        install(new CompatibilityModule());
    }
}
