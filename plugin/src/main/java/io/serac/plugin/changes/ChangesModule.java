package io.serac.plugin.changes;

import com.google.inject.Binder;
import com.google.inject.Module;
import io.serac.plugin.connector.Extensions;
import io.trino.spi.function.table.ConnectorTableFunction;

import static com.google.inject.Scopes.SINGLETON;
import static com.google.inject.multibindings.Multibinder.newSetBinder;

public class ChangesModule
        implements Module
{
    @Override
    public void configure(Binder binder)
    {
        newSetBinder(binder, ConnectorTableFunction.class).addBinding().to(AncestorsFunction.class).in(SINGLETON);
        Extensions.bindSplits(binder, AncestorsFunction.Call.class, AncestorsFunction.class);
        Extensions.bindPageSources(binder, FixedRows.class, FixedRows.PageSources.class);

        newSetBinder(binder, ConnectorTableFunction.class).addBinding().to(TableChangesFunction.class).in(SINGLETON);
        Extensions.bindSplits(binder, ChangesHandle.class, ChangeSplitManager.class);
        Extensions.bindPageSources(binder, ChangeSplit.class, ChangePageSources.class);
    }
}
