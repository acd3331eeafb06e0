package io.serac.plugin.inspect;

import com.google.inject.Binder;
import com.google.inject.Module;
import io.trino.spi.connector.SystemTable;

import static com.google.inject.Scopes.SINGLETON;
import static com.google.inject.multibindings.Multibinder.newSetBinder;

public class InspectModule
        implements Module
{
    @Override
    public void configure(Binder binder)
    {
        binder.bind(MetadataTables.class).in(SINGLETON);
        newSetBinder(binder, SystemTable.class).addBinding().to(IcebergTablesTable.class).in(SINGLETON);
    }
}
