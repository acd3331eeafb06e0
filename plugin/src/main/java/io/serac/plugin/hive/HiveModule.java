package io.serac.plugin.hive;

import com.google.inject.Binder;
import io.airlift.configuration.AbstractConfigurationAwareModule;
import io.serac.catalog.CatalogConfig;
import io.serac.plugin.connector.Extensions;
import io.serac.plugin.execute.TableProcedures;
import io.trino.spi.procedure.Procedure;

import static com.google.inject.Scopes.SINGLETON;
import static com.google.inject.multibindings.Multibinder.newSetBinder;
import static io.airlift.configuration.ConfigBinder.configBinder;

public class HiveModule
        extends AbstractConfigurationAwareModule
{
    @Override
    protected void setup(Binder binder)
    {
        configBinder(binder).bindConfig(RedirectionConfig.class);
        Extensions.bindProperties(binder, Redirection.class);
        TableProcedures.bind(binder, AddFilesFromTable.class, "add_files_from_table");
        if (holdsHiveTables(buildConfigObject(CatalogConfig.class))) {
            newSetBinder(binder, Procedure.class).addBinding().toProvider(Migrate.class).in(SINGLETON);
        }
    }

    static boolean holdsHiveTables(CatalogConfig config)
    {
        return switch (config.getType()) {
            case HIVE_METASTORE, GLUE -> true;
            default -> false;
        };
    }
}
