package io.serac.plugin.ddl;

import com.google.inject.Binder;
import com.google.inject.Module;
import com.google.inject.multibindings.ProvidesIntoSet;
import io.serac.plugin.commit.Commits;
import io.serac.plugin.connector.Extensions;
import io.serac.plugin.ddl.property.NewTableConfig;
import io.serac.plugin.ddl.property.SqlProperties;
import io.serac.plugin.ddl.property.StoredProperties;
import io.serac.plugin.execute.TableProcedure;
import io.serac.plugin.execute.TableProcedures;
import io.trino.spi.procedure.Procedure;

import static com.google.inject.Scopes.SINGLETON;
import static com.google.inject.multibindings.MapBinder.newMapBinder;
import static com.google.inject.multibindings.OptionalBinder.newOptionalBinder;
import static io.airlift.configuration.ConfigBinder.configBinder;

public class DdlModule
        implements Module
{
    @Override
    public void configure(Binder binder)
    {
        configBinder(binder).bindConfig(DdlConfig.class);
        configBinder(binder).bindConfig(NewTableConfig.class);
        Extensions.bindProperties(binder, SqlProperties.class);
        newOptionalBinder(binder, TablePurger.class);
        newMapBinder(binder, String.class, TableProcedure.class);
        binder.bind(TableProcedures.class).in(SINGLETON);
        binder.bind(Commits.class).in(SINGLETON);
        binder.bind(StoredProperties.class).in(SINGLETON);
        binder.bind(TableDefinitions.class).in(SINGLETON);
        binder.bind(TableLifecycle.class).in(SINGLETON);
        binder.bind(Schemas.class).in(SINGLETON);
        binder.bind(Registration.class).in(SINGLETON);
    }

    @ProvidesIntoSet
    static Procedure registerTable(Registration registration)
    {
        return registration.registerProcedure();
    }

    @ProvidesIntoSet
    static Procedure unregisterTable(Registration registration)
    {
        return registration.unregisterProcedure();
    }
}
