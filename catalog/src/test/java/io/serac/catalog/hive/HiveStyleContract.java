package io.serac.catalog.hive;

import io.serac.catalog.CatalogContract;
import io.serac.catalog.CatalogTable;
import io.serac.catalog.HiveTable;
import io.serac.catalog.Locations;
import io.serac.catalog.TableDefinition;
import io.serac.catalog.backend.ObjectName;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.connector.SchemaTableName;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.view.ViewMetadata;
import org.testng.annotations.Test;

import java.util.Base64;
import java.util.EnumSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

import static io.serac.catalog.TestingCatalog.append;
import static io.serac.catalog.TestingCatalog.assertFails;
import static io.serac.catalog.TestingSession.SESSION;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

/// What the Hive metastore and Glue must do besides.
public abstract class HiveStyleContract
        extends CatalogContract
{
    protected static final String PARQUET_SERDE = "org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe";

    /// A Parquet table with the column `id bigint`, and the partition `day=monday`.
    protected abstract void createHiveTable(SchemaTableName name, String location)
            throws Exception;

    @Override
    protected Set<Feature> features()
    {
        return EnumSet.of(Feature.VIEWS, Feature.FREE_LOCATIONS);
    }

    @Test
    public void testHiveTableIsLeftAloneUntilMigrated()
            throws Exception
    {
        SchemaTableName name = server.newName();
        String location = elsewhere();
        createHiveTable(name, location);
        assertThat(catalog.listTables(SESSION, Optional.of(name.getSchemaName()))).isEmpty();
        assertThat(catalog.loadView(SESSION, name)).isEmpty();
        assertFails(StandardErrorCode.UNSUPPORTED_TABLE_TYPE, () -> server.load(name));
        assertFails(StandardErrorCode.UNSUPPORTED_TABLE_TYPE, () -> catalog.dropTable(SESSION, name));
        assertFails(StandardErrorCode.UNSUPPORTED_TABLE_TYPE, () -> catalog.renameTable(SESSION, name, server.newName()));
        assertFails(StandardErrorCode.TABLE_ALREADY_EXISTS, () -> server.create(name));
        assertFails(StandardErrorCode.SCHEMA_NOT_EMPTY, () -> catalog.dropNamespace(SESSION, name.getSchemaName()));

        HiveTable hive = catalog.loadHiveTable(SESSION, name).orElseThrow();
        assertThat(hive.columns()).containsExactly(new HiveTable.Column("id", "bigint", Optional.empty()));
        assertThat(hive.partitionColumns()).extracting(HiveTable.Column::name).containsExactly("day");
        assertThat(hive.storage().orElseThrow().serde()).isEqualTo(PARQUET_SERDE);
        assertThat(hive.partitions()).singleElement().satisfies(partition -> {
            assertThat(partition.values()).containsExactly("monday");
            assertThat(Locations.canonical(partition.storage().location())).isEqualTo(location + "/day=monday");
        });

        Schema schema = new Schema(Types.NestedField.optional(1, "id", Types.LongType.get()), Types.NestedField.optional(2, "day", Types.StringType.get()));
        TableDefinition definition = new TableDefinition(schema, PartitionSpec.unpartitioned(), SortOrder.unsorted(), Optional.of(location), Map.of());
        Transaction migration = catalog.migrateTable(SESSION, name, definition);
        Transaction rival = catalog.migrateTable(SESSION, name, definition);
        append(migration.table(), 5);
        migration.commitTransaction();
        assertFails(StandardErrorCode.TABLE_ALREADY_EXISTS, rival::commitTransaction);
        append(server.load(name).table(), 1);
        assertThat(otherServer.rows(name)).isEqualTo(6);
        assertThat(catalog.loadHiveTable(SESSION, name)).isEmpty();
    }

    @Test
    public void testViewRunsAsOwnerOfEntry()
    {
        SchemaTableName name = server.newName();
        String json = """
                {"originalSql": "SELECT 1", "columns": [{"name": "one", "type": "bigint"}], "owner": "before", "runAsInvoker": false}""";
        String text = "/* Presto View: " + Base64.getEncoder().encodeToString(json.getBytes(UTF_8)) + " */";
        HiveEntry entry = HiveEntry.of(Map.of("presto_view", "true", "comment", "Presto View"), "after", text);
        server.get(HiveStyleMetastore.class).putView(SESSION, ObjectName.of(name), entry, false);

        ViewMetadata view = catalog.loadView(SESSION, name).orElseThrow();
        assertThat(view.schema().columns()).extracting(Types.NestedField::name).containsExactly("one");
        assertThat(view.properties()).containsEntry("owner", "after");
    }

    @Test
    public void testColumnsOfAnyTypeInAnyOrder()
    {
        CatalogTable table = server.create(server.newName());
        Types.StructType struct = Types.StructType.of(Types.NestedField.optional(1, "odd name:", Types.ListType.ofOptional(2, Types.DecimalType.of(9, 2))));
        table.table().updateSchema()
                .addColumn("Nested", struct, "long\n".repeat(200))
                .addColumn("pairs", Types.MapType.ofOptional(1, 2, Types.UUIDType.get(), Types.TimestampType.withZone()))
                .commit();
        table.table().updateSchema().deleteColumn("id").moveFirst("pairs").commit();
        assertThat(HiveColumns.of(otherServer.load(table.name()).metadata().schema())).extracting(HiveTable.Column::type)
                .containsExactly("map<string,timestamp>", "struct<odd_name_:array<decimal(9,2)>>");
    }
}
