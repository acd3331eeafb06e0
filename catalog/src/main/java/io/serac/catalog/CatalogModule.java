package io.serac.catalog;

import com.google.inject.Binder;
import com.google.inject.Scopes;
import io.airlift.configuration.AbstractConfigurationAwareModule;
import io.serac.catalog.backend.CatalogBackend;
import io.serac.catalog.backend.DefaultLocations;
import io.serac.catalog.backend.MetadataCache;
import io.serac.catalog.backend.Metastore;
import io.serac.catalog.backend.MetastoreBackend;
import io.serac.catalog.hadoop.HadoopBackend;
import io.serac.catalog.hadoop.HadoopCatalogConfig;
import io.serac.catalog.jdbc.JdbcCatalogConfig;
import io.serac.catalog.jdbc.JdbcMetastore;
import io.trino.filesystem.local.LocalFileSystemConfig;

import static com.google.inject.multibindings.OptionalBinder.newOptionalBinder;
import static io.airlift.configuration.ConfigBinder.configBinder;
import static org.weakref.jmx.guice.ExportBinder.newExporter;

/// Binds [SeracCatalog] and [StorageFactory]. Nothing connects to a catalog until it is first used.
public class CatalogModule
        extends AbstractConfigurationAwareModule
{
    @Override
    protected void setup(Binder binder)
    {
        // Trino's file system module binds it only under fs.local.enabled
        newOptionalBinder(binder, LocalFileSystemConfig.class);
        binder.bind(SeracCatalog.class).in(Scopes.SINGLETON);
        binder.bind(StorageFactory.class).in(Scopes.SINGLETON);
        binder.bind(DefaultLocations.class).in(Scopes.SINGLETON);
        binder.bind(MetadataCache.class).in(Scopes.SINGLETON);
        newExporter(binder).export(MetadataCache.class).withGeneratedName();

        Class<? extends CatalogBackend> backend = switch (buildConfigObject(CatalogConfig.class).getType()) {
            case HADOOP -> {
                configBinder(binder).bindConfig(HadoopCatalogConfig.class);
                yield HadoopBackend.class;
            }
            case JDBC -> {
                configBinder(binder).bindConfig(JdbcCatalogConfig.class);
                binder.bind(JdbcMetastore.class).in(Scopes.SINGLETON);
                binder.bind(Metastore.class).to(JdbcMetastore.class);
                yield MetastoreBackend.class;
            }
        };
        binder.bind(backend).in(Scopes.SINGLETON);
        binder.bind(CatalogBackend.class).to(backend);
    }
}
