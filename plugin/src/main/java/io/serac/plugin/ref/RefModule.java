package io.serac.plugin.ref;

import com.google.inject.Binder;
import com.google.inject.Module;
import io.serac.plugin.execute.TableProcedures;

import static com.google.inject.Scopes.SINGLETON;

public class RefModule
        implements Module
{
    @Override
    public void configure(Binder binder)
    {
        binder.bind(Refs.class).in(SINGLETON);
        TableProcedures.bind(binder, CreateTag.class, "create_tag");
        TableProcedures.bind(binder, DropTag.class, "drop_tag");
    }
}
