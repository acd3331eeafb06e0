package io.serac.plugin.table;

import com.google.inject.Binder;
import com.google.inject.Module;

import static com.google.inject.Scopes.SINGLETON;

public class TableModule
        implements Module
{
    @Override
    public void configure(Binder binder)
    {
        binder.bind(Tables.class).in(SINGLETON);
    }
}
