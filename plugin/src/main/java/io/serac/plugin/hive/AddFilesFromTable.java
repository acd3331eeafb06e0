package io.serac.plugin.hive;

import com.google.inject.Inject;
import io.serac.catalog.CatalogConfig;
import io.serac.catalog.SeracCatalog;
import io.serac.plugin.execute.Invocation;
import io.serac.plugin.execute.TableProcedure;
import io.serac.plugin.write.imports.AddFiles;
import io.serac.plugin.write.imports.HiveFolders;
import io.serac.plugin.write.imports.HiveFolders.Recursion;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.session.PropertyMetadata;
import io.trino.spi.type.MapType;
import io.trino.spi.type.TypeManager;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;

import static io.trino.plugin.base.util.Procedures.checkProcedureArgument;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static io.trino.spi.session.PropertyMetadata.enumProperty;
import static io.trino.spi.session.PropertyMetadata.stringProperty;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.Locale.ENGLISH;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

/// `add_files_from_table`: adds a Hive table's files where they are. The Hive table keeps them too.
record AddFilesFromTable(SeracCatalog catalog, CatalogConfig config, AddFiles addFiles, TypeManager typeManager, ExecutorService executor)
        implements TableProcedure.Local
{
    private static final String SCHEMA = "schema_name";
    private static final String TABLE = "table_name";
    private static final String FILTER = "partition_filter";
    private static final String RECURSION = "recursive_directory";

    /// The procedure adds the tables that access was checked for.
    private record Checked(Map<SchemaTableName, HiveSource> sources) {}

    @Inject
    AddFilesFromTable {}

    @Override
    public List<PropertyMetadata<?>> arguments()
    {
        MapType filter = new MapType(VARCHAR, VARCHAR, typeManager.getTypeOperators());
        return List.of(
                stringProperty(SCHEMA, "The Hive table's schema", null, false),
                stringProperty(TABLE, "The Hive table's name", null, false),
                new PropertyMetadata<>(FILTER, "Values of the partitions to add", filter, Map.class, null, false, value -> (Map<?, ?>) value, value -> value),
                enumProperty(RECURSION, "Whether to look into folders within a partition", Recursion.class, Recursion.FAIL, false));
    }

    @Override
    @SuppressWarnings("NullAway")
    public void checkAccess(ConnectorAccessControl accessControl, Invocation invocation)
    {
        accessControl.checkCanInsertIntoTable(null, invocation.table().name(), Optional.empty());
        SchemaTableName name = sourceName(invocation);
        if (!HiveModule.holdsHiveTables(config)) {
            throw new TrinoException(NOT_SUPPORTED, "This catalog does not support add_files_from_table procedure");
        }
        checked(invocation).put(name, HiveSource.load(catalog, invocation.session(), accessControl, name));
    }

    @Override
    public Map<String, Long> run(Invocation invocation)
    {
        Map<String, String> filter = new HashMap<>();
        Map<?, ?> given = invocation.optional(FILTER, Map.class).orElse(Map.of());
        given.forEach((column, value) -> filter.put(((String) column).toLowerCase(ENGLISH), requireNonNullElse((String) value, HiveFolders.NULL_VALUE)));
        HiveSource source = requireNonNull(checked(invocation).get(sourceName(invocation)));
        return addFiles.add(invocation.session(), invocation.table(), source.files(invocation.table(), filter, invocation.required(RECURSION, Recursion.class), executor));
    }

    private static SchemaTableName sourceName(Invocation invocation)
    {
        String schema = invocation.required(SCHEMA, String.class);
        String table = invocation.required(TABLE, String.class);
        checkProcedureArgument(!schema.isEmpty() && !table.isEmpty(), "schema_name and table_name cannot be empty");
        return new SchemaTableName(schema, table);
    }

    private static Map<SchemaTableName, HiveSource> checked(Invocation invocation)
    {
        return invocation.transaction().attachment(Checked.class, () -> new Checked(new ConcurrentHashMap<>())).sources();
    }
}
