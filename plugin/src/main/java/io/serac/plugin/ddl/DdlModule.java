package io.serac.plugin.ddl;

import com.google.inject.Binder;
import com.google.inject.Module;
import com.google.inject.multibindings.ProvidesIntoSet;
import io.serac.plugin.connector.Extensions;
import io.serac.plugin.ddl.column.MoveColumn;
import io.serac.plugin.ddl.column.SchemaChanges;
import io.serac.plugin.ddl.layout.ChangePartitionField;
import io.serac.plugin.ddl.property.NewTableConfig;
import io.serac.plugin.ddl.property.PropertyChanges;
import io.serac.plugin.ddl.property.SqlProperties;
import io.serac.plugin.ddl.property.StoredProperties;
import io.serac.plugin.ddl.property.UnsetProperties;
import io.serac.plugin.execute.TableProcedures;
import io.trino.spi.procedure.Procedure;

import static com.google.inject.Scopes.SINGLETON;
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
        binder.bind(StoredProperties.class).in(SINGLETON);
        binder.bind(TableDefinitions.class).in(SINGLETON);
        binder.bind(TableLifecycle.class).in(SINGLETON);
        binder.bind(Schemas.class).in(SINGLETON);
        binder.bind(Registration.class).in(SINGLETON);
        binder.bind(PropertyChanges.class).in(SINGLETON);
        binder.bind(SchemaChanges.class).in(SINGLETON);

        TableProcedures.bind(binder, ChangePartitionField.Add.class, "add_partition_field");
        TableProcedures.bind(binder, ChangePartitionField.Drop.class, "drop_partition_field");
        TableProcedures.bind(binder, ChangePartitionField.Replace.class, "replace_partition_field");
        TableProcedures.bind(binder, MoveColumn.class, "move_column");
        TableProcedures.bind(binder, UnsetProperties.class, "unset_properties");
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
