package io.serac.plugin.ddl;

import com.google.inject.Binder;
import com.google.inject.Module;
import com.google.inject.multibindings.ProvidesIntoSet;
import io.serac.catalog.ViewTranslator;
import io.serac.plugin.commit.Commits;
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
import io.serac.plugin.listing.ListingConfig;
import io.serac.plugin.listing.Relations;
import io.serac.plugin.listing.TableDescriptions;
import io.serac.plugin.ref.CreateTag;
import io.serac.plugin.ref.DropTag;
import io.serac.plugin.ref.Refs;
import io.serac.plugin.view.MetastoreViews;
import io.serac.plugin.view.ViewFormat;
import io.serac.plugin.view.Views;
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
        binder.bind(TableProcedures.class).in(SINGLETON);
        binder.bind(Commits.class).in(SINGLETON);
        binder.bind(StoredProperties.class).in(SINGLETON);
        binder.bind(TableDefinitions.class).in(SINGLETON);
        binder.bind(TableLifecycle.class).in(SINGLETON);
        binder.bind(Schemas.class).in(SINGLETON);
        binder.bind(Registration.class).in(SINGLETON);
        binder.bind(PropertyChanges.class).in(SINGLETON);
        binder.bind(SchemaChanges.class).in(SINGLETON);
        binder.bind(Refs.class).in(SINGLETON);
        binder.bind(ViewFormat.class).in(SINGLETON);
        binder.bind(ViewTranslator.class).to(MetastoreViews.class).in(SINGLETON);
        binder.bind(Views.class).in(SINGLETON);
        binder.bind(Relations.class).in(SINGLETON);
        binder.bind(TableDescriptions.class).in(SINGLETON);
        configBinder(binder).bindConfig(ListingConfig.class);

        TableProcedures.bind(binder, ChangePartitionField.Add.class, "add_partition_field");
        TableProcedures.bind(binder, ChangePartitionField.Drop.class, "drop_partition_field");
        TableProcedures.bind(binder, ChangePartitionField.Replace.class, "replace_partition_field");
        TableProcedures.bind(binder, MoveColumn.class, "move_column");
        TableProcedures.bind(binder, UnsetProperties.class, "unset_properties");
        TableProcedures.bind(binder, CreateTag.class, "create_tag");
        TableProcedures.bind(binder, DropTag.class, "drop_tag");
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
