package io.serac.plugin.hive;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import io.serac.catalog.CatalogTable;
import io.serac.catalog.HiveTable;
import io.serac.catalog.HiveTable.Folder;
import io.serac.catalog.SeracCatalog;
import io.serac.planner.schema.Layout;
import io.serac.plugin.connector.TableAccess;
import io.serac.plugin.write.change.Parallel;
import io.serac.plugin.write.imports.HiveFolders;
import io.serac.plugin.write.imports.HiveFolders.Listed;
import io.serac.plugin.write.imports.HiveFolders.Recursion;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.TableNotFoundException;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import java.util.stream.Stream;

import static io.trino.plugin.base.util.Procedures.checkProcedureArgument;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static java.util.Locale.ENGLISH;

/// A Hive table whose rows are exactly those of the files in its folders, so that an Iceberg table can take the files over.
record HiveSource(SchemaTableName name, HiveTable table, Folder folder)
{
    private static final Map<String, FileFormat> FORMATS = Map.of(
            "org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe", FileFormat.PARQUET,
            "org.apache.hadoop.hive.ql.io.orc.OrcSerde", FileFormat.ORC,
            "org.apache.hadoop.hive.serde2.avro.AvroSerDe", FileFormat.AVRO);

    /// Checks that the user may read all of it.
    static HiveSource load(SeracCatalog catalog, ConnectorSession session, ConnectorAccessControl accessControl, SchemaTableName name)
    {
        HiveTable table = catalog.loadHiveTable(session, name).orElseThrow(() -> catalog.loadTable(session, name).isPresent()
                ? new TrinoException(NOT_SUPPORTED, "The table is already an Iceberg table: " + name)
                : new TableNotFoundException(name));
        HiveSource source = new HiveSource(name, table, table.storage().orElseThrow(() -> unsupported(name, "a view")));
        source.checkPlain();
        TableAccess.checkCanReadAll(accessControl, name, source.schema());
        return source;
    }

    FileFormat format()
    {
        return format(folder);
    }

    List<String> partitionColumns()
    {
        return Lists.transform(table.partitionColumns(), HiveTable.Column::name);
    }

    Schema schema()
    {
        // Hive's Parquet files hold instants, and its ORC files and folder names hold wall-clock times
        Type stored = format() == FileFormat.PARQUET ? Types.TimestampType.withZone() : Types.TimestampType.withoutZone();
        IntSupplier ids = new AtomicInteger()::incrementAndGet;
        return TypeUtil.assignIncreasingFreshIds(new Schema(Stream.concat(
                        table.columns().stream().map(column -> field(column, stored, ids)),
                        table.partitionColumns().stream().map(column -> field(column, Types.TimestampType.withoutZone(), ids)))
                .toList()));
    }

    /// The files of the partitions that the metastore knows, wherever they lie.
    ///
    /// @param filter partition values by column name, as the metastore spells them
    ListMultimap<FileFormat, Listed> files(CatalogTable target, Map<String, String> filter, Recursion recursion, Executor executor)
    {
        Schema schema = target.metadata().schema();
        Layout layout = Layout.of(target.metadata().spec(), schema, target.metadata());
        List<String> targetColumns = layout.fields().stream()
                .filter(field -> !field.alwaysNull())
                .map(field -> field.identity() ? schema.findColumnName(field.sourceId()).toLowerCase(ENGLISH) : field.name())
                .toList();
        checkProcedureArgument(
                Set.copyOf(targetColumns).equals(Set.copyOf(partitionColumns())),
                "Table %s is partitioned by %s, and table %s by %s",
                name,
                partitionColumns(),
                target.name(),
                targetColumns);
        filter.keySet().forEach(column -> checkProcedureArgument(partitionColumns().contains(column), "'%s' is not a partition column of table %s", column, name));

        List<HiveTable.Partition> partitions = (partitionColumns().isEmpty() ? Stream.of(new HiveTable.Partition(List.of(), folder)) : table.partitions().stream())
                .filter(partition -> values(partition).entrySet().containsAll(filter.entrySet()))
                .toList();
        checkProcedureArgument(filter.isEmpty() || !partitions.isEmpty(), "Table %s has no partition %s", name, filter);

        HiveFolders folders = new HiveFolders(target.storage().fileSystem(), schema, layout);
        List<List<Listed>> listings = Parallel.map(partitions, partition -> folders.listPartition(target.storage().resolve(partition.storage().location()), values(partition), recursion), executor);
        ListMultimap<FileFormat, Listed> files = ArrayListMultimap.create();
        Streams.forEachPair(partitions.stream(), listings.stream(), (partition, listed) -> files.putAll(format(partition.storage()), listed));
        return files;
    }

    private Map<String, String> values(HiveTable.Partition partition)
    {
        Map<String, String> values = new HashMap<>();
        Streams.forEachPair(partitionColumns().stream(), partition.values().stream(), values::put);
        return values;
    }

    private void checkPlain()
    {
        Map<String, String> parameters = table.parameters();
        if (Boolean.parseBoolean(parameters.get("transactional"))) {
            throw unsupported(name, "transactional");
        }
        if ("delta".equalsIgnoreCase(parameters.get("spark.sql.sources.provider")) || "delta".equalsIgnoreCase(parameters.get("table_type"))) {
            throw unsupported(name, "a Delta Lake table");
        }
        if ("hudi".equalsIgnoreCase(parameters.get("spark.sql.sources.provider")) || table.columns().stream().anyMatch(column -> column.name().equals("_hoodie_commit_time"))) {
            throw unsupported(name, "a Hudi table");
        }
        if (Boolean.parseBoolean(parameters.get("projection.enabled"))) {
            throw unsupported(name, "partitioned by projection");
        }
        if (folder.location().endsWith("__PLACEHOLDER__")) {
            throw unsupported(name, "stored in a form that only Spark reads");
        }
    }

    private FileFormat format(Folder files)
    {
        return Optional.ofNullable(FORMATS.get(files.serde())).orElseThrow(() -> unsupported(name, "stored with " + files.serde()));
    }

    private static Types.NestedField field(HiveTable.Column column, Type timestamp, IntSupplier ids)
    {
        return Types.NestedField.optional(ids.getAsInt(), column.name(), HiveTypes.toIceberg(column, timestamp, ids), column.comment().orElse(null));
    }

    private static TrinoException unsupported(SchemaTableName name, String reason)
    {
        return new TrinoException(NOT_SUPPORTED, "Cannot take over the files of %s: it is %s".formatted(name, reason));
    }
}
