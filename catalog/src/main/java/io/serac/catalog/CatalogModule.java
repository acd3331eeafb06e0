package io.serac.catalog;

import com.google.inject.Binder;
import com.google.inject.Scopes;
import io.airlift.configuration.AbstractConfigurationAwareModule;
import io.serac.catalog.backend.CatalogBackend;
import io.serac.catalog.backend.DefaultLocations;
import io.serac.catalog.backend.MetadataCache;
import io.serac.catalog.backend.Metastore;
import io.serac.catalog.backend.MetastoreBackend;
import io.serac.catalog.glue.GlueCatalogConfig;
import io.serac.catalog.glue.GlueMetastore;
import io.serac.catalog.hadoop.HadoopBackend;
import io.serac.catalog.hadoop.HadoopCatalogConfig;
import io.serac.catalog.hive.HiveCatalogConfig;
import io.serac.catalog.hive.HiveStyleBackend;
import io.serac.catalog.hive.HiveStyleMetastore;
import io.serac.catalog.hive.ThriftMetastore;
import io.serac.catalog.hive.ThriftModule;
import io.serac.catalog.jdbc.JdbcCatalogConfig;
import io.serac.catalog.jdbc.JdbcMetastore;
import io.serac.catalog.nessie.NessieCatalogConfig;
import io.serac.catalog.nessie.NessieMetastore;
import io.serac.catalog.rest.RestModule;
import io.trino.filesystem.local.LocalFileSystemConfig;

import static com.google.inject.multibindings.OptionalBinder.newOptionalBinder;
import static io.airlift.configuration.ConfigBinder.configBinder;
import static org.weakref.jmx.guice.ExportBinder.newExporter;

/// Binds [SeracCatalog] and [StorageFactory], given a file system and a [ViewTranslator]. Nothing connects to a catalog until it is first used.
public class CatalogModule
        extends AbstractConfigurationAwareModule
{
    @Override
    protected void setup(Binder binder)
    {
        // Trino's file system module binds it only under fs.local.enabled
        newOptionalBinder(binder, LocalFileSystemConfig.class);
        newOptionalBinder(binder, VendedCredentials.Issuer.class);
        binder.bind(SeracCatalog.class).in(Scopes.SINGLETON);
        binder.bind(StorageFactory.class).in(Scopes.SINGLETON);
        binder.bind(StorageRights.class).toInstance(StorageRights.of(getProperties()));
        binder.bind(DefaultLocations.class).in(Scopes.SINGLETON);
        binder.bind(MetadataCache.class).in(Scopes.SINGLETON);
        newExporter(binder).export(MetadataCache.class).withGeneratedName();

        switch (buildConfigObject(CatalogConfig.class).getType()) {
            case GLUE -> bindHiveStyle(binder, GlueCatalogConfig.class, GlueMetastore.class);
            case HADOOP -> bindBackend(binder, HadoopCatalogConfig.class, HadoopBackend.class);
            case HIVE_METASTORE -> {
                install(new ThriftModule());
                bindHiveStyle(binder, HiveCatalogConfig.class, ThriftMetastore.class);
            }
            case JDBC -> bindMetastore(binder, JdbcCatalogConfig.class, JdbcMetastore.class);
            case NESSIE -> bindMetastore(binder, NessieCatalogConfig.class, NessieMetastore.class);
            case REST -> install(new RestModule());
        }
    }

    private static void bindHiveStyle(Binder binder, Class<?> config, Class<? extends HiveStyleMetastore> metastore)
    {
        binder.bind(HiveStyleMetastore.class).to(metastore).in(Scopes.SINGLETON);
        bindBackend(binder, config, HiveStyleBackend.class);
    }

    private static void bindMetastore(Binder binder, Class<?> config, Class<? extends Metastore> metastore)
    {
        binder.bind(Metastore.class).to(metastore).in(Scopes.SINGLETON);
        bindBackend(binder, config, MetastoreBackend.class);
    }

    private static void bindBackend(Binder binder, Class<?> config, Class<? extends CatalogBackend> backend)
    {
        configBinder(binder).bindConfig(config);
        binder.bind(CatalogBackend.class).to(backend).in(Scopes.SINGLETON);
    }
}
