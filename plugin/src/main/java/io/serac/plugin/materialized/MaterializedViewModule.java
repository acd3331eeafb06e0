package io.serac.plugin.materialized;

import com.google.inject.Binder;
import com.google.inject.Module;
import io.serac.plugin.connector.Extensions;
import io.serac.plugin.ddl.MaterializedViewDropper;
import io.serac.plugin.ddl.property.SqlProperties;

import static com.google.inject.Scopes.SINGLETON;
import static io.airlift.configuration.ConfigBinder.configBinder;

public class MaterializedViewModule
        implements Module
{
    @Override
    public void configure(Binder binder)
    {
        configBinder(binder).bindConfig(MaterializedViewConfig.class);
        binder.bind(SqlProperties.class).in(SINGLETON);
        Extensions.bindProperties(binder, MaterializedViewProperties.class);
        binder.bind(MaterializedViews.class).in(SINGLETON);
        binder.bind(MaterializedViewDropper.class).to(MaterializedViews.class);
        binder.bind(Refreshes.class).in(SINGLETON);
    }
}
