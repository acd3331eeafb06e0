package io.serac.planner;

import com.google.common.collect.ImmutableList;
import io.serac.common.filter.Filter;
import io.serac.planner.manifest.ManifestCache;
import io.serac.planner.manifest.SnapshotFiles;
import io.serac.planner.prune.Residual;
import io.serac.planner.schema.Column;
import io.serac.planner.schema.IcebergTypes;
import io.serac.planner.schema.Values;
import io.serac.planner.split.ScanFile;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.inmemory.InMemoryCatalog;
import org.apache.iceberg.inmemory.InMemoryFileIO;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.BinaryUtil;
import org.apache.iceberg.util.NaNUtil;
import org.apache.iceberg.util.UnicodeUtil;
import org.jspecify.annotations.Nullable;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static java.util.Objects.requireNonNull;

/// A table in memory whose manifests Iceberg's library writes. Its data files exist only as the rows kept here.
final class ModelTable
{
    /// Values by field id, in Iceberg's representation of the type that the column had at the time. Nulls are left out.
    record Row(Map<Integer, Object> values)
    {
        @Nullable
        Object get(Column column)
        {
            Object value = values.get(column.id());
            return value == null ? null : Values.fromIceberg(column.type(), value);
        }

        boolean matches(Filter<Column> filter)
        {
            return filter.rewrite(leaf -> Filter.constant(leaf.matches(get(leaf.column())))).matchesAll();
        }
    }

    /// How much a writer records about a column.
    enum Detail
    {
        FULL, TRUNCATED, NO_NULL_COUNT, NO_NAN_COUNT, COUNTS, NONE
    }

    private final Table table;
    private final Map<String, List<Row>> rows = new LinkedHashMap<>();
    private int nextFile;

    ModelTable(int formatVersion, List<ColumnKind> kinds)
    {
        this(formatVersion, new Schema(IntStream.range(0, kinds.size()).mapToObj(index -> NestedField.optional(index + 1, "c" + (index + 1), kinds.get(index).type())).toList()));
    }

    ModelTable(int formatVersion, Schema schema)
    {
        InMemoryCatalog catalog = new InMemoryCatalog();
        catalog.initialize("test", Map.of("warehouse", "/" + UUID.randomUUID(), "metrics-reporter-impl", "org.apache.iceberg.metrics.InMemoryMetricsReporter"));
        catalog.createNamespace(Namespace.of("db"));
        table = catalog.buildTable(TableIdentifier.of("db", "t"), schema).withProperty(TableProperties.FORMAT_VERSION, Integer.toString(formatVersion)).create();
    }

    Table iceberg()
    {
        return table;
    }

    InMemoryFileIO io()
    {
        return (InMemoryFileIO) table.io();
    }

    TableMetadata metadata()
    {
        return ((HasTableOperations) table).operations().current();
    }

    /// By the path of each live data file.
    Map<String, List<Row>> rows()
    {
        return rows;
    }

    List<Row> rows(String path)
    {
        return requireNonNull(rows.get(path), path);
    }

    List<Column> columns()
    {
        return table.schema().columns().stream().map(field -> column(field.name())).toList();
    }

    Column column(String name)
    {
        NestedField field = table.schema().findField(name);
        return new Column(field.fieldId(), List.of(), name, IcebergTypes.primitiveToTrino(field.type()).orElseThrow());
    }

    void partitionBy(String column, String transform)
    {
        table.updateSpec().addField("p" + (metadata().lastAssignedPartitionId() + 1), Expressions.transform(column, Transforms.fromString(transform))).commit();
    }

    String newPath()
    {
        nextFile++;
        return "%s/data/%05d".formatted(table.location(), nextFile);
    }

    /// Commits values of the first column, as a file for each partition.
    void append(Detail detail, @Nullable Object... values)
    {
        AppendFiles append = table.newFastAppend();
        files(Arrays.stream(values).map(value -> new Row(value == null ? Map.of() : Map.of(1, value))).toList(), () -> detail).forEach(append::appendFile);
        append.commit();
    }

    /// A file for each partition of the rows, for the caller to commit.
    List<DataFile> files(List<Row> newRows, Supplier<Detail> detail)
    {
        Map<List<@Nullable Object>, List<Row>> partitions = new LinkedHashMap<>();
        newRows.forEach(row -> partitions.computeIfAbsent(partition(row), _ -> new ArrayList<>()).add(row));
        List<DataFile> files = new ArrayList<>();
        partitions.forEach((values, members) -> {
            PartitionData partition = new PartitionData(table.spec().partitionType());
            IntStream.range(0, values.size()).forEach(index -> partition.set(index, values.get(index)));
            files.add(file(partition, members, metrics(members, detail)));
        });
        return files;
    }

    DataFile file(StructLike partition, List<Row> members, Metrics metrics)
    {
        String path = newPath();
        rows.put(path, members);
        return DataFiles.builder(table.spec()).withPath(path).withFormat(FileFormat.PARQUET).withPartition(partition).withFileSizeInBytes(100).withMetrics(metrics).build();
    }

    Scan scan(Filter<Column> filter)
    {
        return scan(new ScanPlanner(new ManifestCache(1 << 24), Runnable::run, 1), filter);
    }

    Scan scan(ScanPlanner planner, Filter<Column> filter)
    {
        return planner.scan(SnapshotFiles.of(metadata().uuid(), metadata(), table.currentSnapshot(), table.schema()), table.io(), filter);
    }

    static List<ScanFile> plan(Scan scan)
    {
        try (MatchIterator matches = scan.dataFiles(List.of())) {
            return ImmutableList.copyOf(ScanFile.allOf(scan, matches));
        }
    }

    /// The rows that a worker would return for a planned file.
    Stream<Row> read(ScanFile file, Filter<Column> filter)
    {
        Filter<Column> residual = Residual.apply(file.residual(), filter);
        return rows(file.file().path()).stream().filter(row -> row.matches(residual));
    }

    List<Row> matching(Filter<Column> filter)
    {
        return rows.values().stream().flatMap(List::stream).filter(row -> row.matches(filter)).toList();
    }

    @SuppressWarnings("unchecked")
    private List<@Nullable Object> partition(Row row)
    {
        List<@Nullable Object> values = new ArrayList<>();
        for (PartitionField field : table.spec().fields()) {
            values.add(((Transform<Object, Object>) field.transform()).bind(table.schema().findType(field.sourceId())).apply(row.values().get(field.sourceId())));
        }
        return values;
    }

    private Metrics metrics(List<Row> members, Supplier<Detail> details)
    {
        Metrics metrics = new Metrics((long) members.size(), null, new HashMap<>(), new HashMap<>(), new HashMap<>(), new HashMap<>(), new HashMap<>());
        for (NestedField field : table.schema().columns()) {
            Detail detail = details.get();
            int id = field.fieldId();
            if (detail == Detail.NONE) {
                continue;
            }
            List<Object> present = members.stream().flatMap(row -> Stream.ofNullable(row.values().get(id))).toList();
            List<Object> ordinary = present.stream().filter(value -> !NaNUtil.isNaN(value)).sorted(Comparators.forType(field.type().asPrimitiveType())).toList();
            metrics.valueCounts().put(id, (long) members.size());
            if (detail != Detail.NO_NULL_COUNT) {
                metrics.nullValueCounts().put(id, (long) members.size() - present.size());
            }
            if (detail != Detail.NO_NAN_COUNT && IcebergTypes.isFloatingPoint(column(field.name()).type())) {
                metrics.nanValueCounts().put(id, (long) present.size() - ordinary.size());
            }
            if (detail != Detail.COUNTS && !ordinary.isEmpty()) {
                int length = detail == Detail.TRUNCATED ? 2 : 100;
                metrics.lowerBounds().put(id, Conversions.toByteBuffer(field.type(), switch (ordinary.getFirst()) {
                    case String text -> UnicodeUtil.truncateStringMin(text, length);
                    case ByteBuffer bytes -> BinaryUtil.truncateBinaryMin(bytes, length);
                    case Object value -> value;
                }));
                metrics.upperBounds().computeIfAbsent(id, _ -> Conversions.toByteBuffer(field.type(), switch (ordinary.getLast()) {
                    case String text -> UnicodeUtil.truncateStringMax(text, length);
                    case ByteBuffer bytes -> BinaryUtil.truncateBinaryMax(bytes, length);
                    case Object value -> value;
                }));
            }
        }
        return metrics;
    }
}
