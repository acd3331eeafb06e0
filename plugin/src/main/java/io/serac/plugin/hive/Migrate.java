package io.serac.plugin.hive;

import com.google.common.base.Enums;
import com.google.common.collect.Maps;
import com.google.inject.Inject;
import com.google.inject.Provider;
import io.serac.catalog.CatalogTable;
import io.serac.catalog.SeracCatalog;
import io.serac.catalog.TableDefinition;
import io.serac.plugin.connector.Procedures;
import io.serac.plugin.ddl.column.SchemaLimits;
import io.serac.plugin.ddl.property.NewTableConfig;
import io.serac.plugin.write.imports.AddFiles;
import io.serac.plugin.write.imports.HiveFolders.Recursion;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.procedure.Procedure;
import io.trino.spi.procedure.Procedure.Argument;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.Transaction;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;

import static io.trino.spi.StandardErrorCode.INVALID_PROCEDURE_ARGUMENT;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.Locale.ENGLISH;

/// `migrate(schema_name, table_name, [recursive_directory])`: makes a Hive table an Iceberg table in one commit. No data file is touched.
record Migrate(SeracCatalog catalog, AddFiles addFiles, NewTableConfig config, ExecutorService executor)
        implements Provider<Procedure>
{
    @Inject
    Migrate {}

    @Override
    public Procedure get()
    {
        return Procedures.of(
                "migrate",
                List.of(new Argument("SCHEMA_NAME", VARCHAR), new Argument("TABLE_NAME", VARCHAR), new Argument("RECURSIVE_DIRECTORY", VARCHAR, false, null)),
                this::migrate);
    }

    @SuppressWarnings("NullAway")
    private void migrate(Procedures.Call call)
    {
        SchemaTableName name = call.tableName();
        String text = call.optional(2, String.class).orElse(Recursion.FAIL.name());
        Recursion recursion = Enums.getIfPresent(Recursion.class, text.toUpperCase(ENGLISH)).toJavaUtil()
                .orElseThrow(() -> new TrinoException(INVALID_PROCEDURE_ARGUMENT, "Invalid recursive_directory: " + text));
        // To Hive's readers the table is gone
        call.accessControl().checkCanDropTable(null, name);
        call.accessControl().checkCanCreateTable(null, name, Map.of());

        HiveSource source = HiveSource.load(catalog, call.session(), call.accessControl(), name);
        Transaction staged = catalog.migrateTable(call.session(), name, definition(source));
        addFiles.addToNewTable(call.session(), staged, source.files(CatalogTable.stagedBy(staged), Map.of(), recursion, executor));
    }

    private TableDefinition definition(HiveSource source)
    {
        Schema schema = source.schema();
        PartitionSpec.Builder spec = PartitionSpec.builderFor(schema);
        source.partitionColumns().forEach(spec::identity);
        Map<String, String> properties = new HashMap<>(Maps.filterKeys(source.table().parameters(), "comment"::equals));
        properties.put("migrated", "true");
        properties.put(TableProperties.DEFAULT_FILE_FORMAT, source.format().name());
        properties.put(TableProperties.FORMAT_VERSION, Integer.toString(config.getFormatVersion()));
        SchemaLimits.check(schema.columns());
        return new TableDefinition(schema, spec.build(), SortOrder.unsorted(), Optional.of(source.folder().location()), properties);
    }
}
