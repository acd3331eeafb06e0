package io.serac.plugin.ddl;

import com.google.inject.Binder;
import com.google.inject.Module;
import com.google.inject.multibindings.ProvidesIntoSet;
import io.trino.spi.procedure.Procedure;

import static com.google.inject.Scopes.SINGLETON;
import static io.airlift.configuration.ConfigBinder.configBinder;

public class DdlModule
        implements Module
{
    @Override
    public void configure(Binder binder)
    {
        configBinder(binder).bindConfig(DdlConfig.class);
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
