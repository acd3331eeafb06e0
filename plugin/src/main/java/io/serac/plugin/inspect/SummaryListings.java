package io.serac.plugin.inspect;

import io.serac.planner.manifest.ColumnMetrics;
import io.serac.planner.manifest.Manifest;
import io.serac.planner.schema.Column;
import io.serac.planner.schema.Layout;
import io.serac.planner.schema.Partition;
import io.serac.plugin.ddl.layout.Term;
import io.serac.plugin.inspect.Listing.Field;
import io.trino.spi.TrinoException;
import io.trino.spi.block.ArrayValueBuilder;
import io.trino.spi.block.Block;
import io.trino.spi.type.ArrayType;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Map.Entry;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static io.serac.common.SeracErrorCode.ICEBERG_LIMIT_EXCEEDED;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.BooleanType.BOOLEAN;
import static io.trino.spi.type.IntegerType.INTEGER;
import static io.trino.spi.type.VarcharType.VARCHAR;

/// `$partitions` and `$specs`: the current snapshot's data files, grouped.
final class SummaryListings
{
    private static final ArrayType TEXTS = new ArrayType(VARCHAR);
    // Trino does not count a system table's memory, so this keeps the totals to a few hundred megabytes
    private static final long MAX_COLUMN_TOTALS = 4_000_000;

    private SummaryListings() {}

    static Listing<Entry<List<@Nullable Object>, FileTotals>> partitions(InspectedTable table)
    {
        PartitionColumn partitions = new PartitionColumn(table);
        List<Column> columns = dataColumns(table.metadata());
        List<Field<FileTotals>> data = IntStream.range(0, columns.size())
                .mapToObj(index -> FileTotals.ColumnTotals.field(columns.get(index)).<FileTotals>via(totals -> totals.column(index)))
                .toList();

        List<Field<Entry<List<@Nullable Object>, FileTotals>>> fields = new ArrayList<>();
        partitions.field().ifPresent(field -> fields.add(field.via(Entry::getKey)));
        fields.add(Field.number("record_count", BIGINT, group -> group.getValue().records()));
        fields.add(Field.number("file_count", BIGINT, group -> group.getValue().files()));
        fields.add(Field.number("total_size", BIGINT, group -> group.getValue().bytes()));
        if (!data.isEmpty()) {
            fields.add(Field.row("data", data).via(Entry::getValue));
        }
        return new Listing<>(fields, withMetrics -> totals(table, partitions::widen, withMetrics ? columns : List.of()).entrySet().stream());
    }

    static Listing<Entry<Layout, FileTotals>> specs(InspectedTable table)
    {
        return new Listing<>(
                List.of(
                        Field.number("spec_id", INTEGER, spec -> spec.getKey().specId()),
                        Field.of("partitioning", TEXTS, spec -> partitioning(table.metadata(), spec.getKey())),
                        Field.of("is_current", BOOLEAN, spec -> spec.getKey().specId() == table.metadata().defaultSpecId()),
                        Field.number("file_count", BIGINT, spec -> spec.getValue().files()),
                        Field.number("record_count", BIGINT, spec -> spec.getValue().records()),
                        Field.number("total_size", BIGINT, spec -> spec.getValue().bytes())),
                _ -> {
                    Map<Integer, FileTotals> totals = totals(table, Partition::specId, List.of());
                    return table.layouts().stream().map(layout -> Map.entry(layout, totals.getOrDefault(layout.specId(), new FileTotals(List.of()))));
                });
    }

    /// The top-level primitive columns, but for those that the current spec partitions by as they are.
    private static List<Column> dataColumns(TableMetadata metadata)
    {
        Set<Integer> identitySources = metadata.spec().identitySourceIds();
        return MetricColumns.of(metadata).inSchema().stream()
                .filter(column -> metadata.schema().asStruct().field(column.id()) != null)
                .filter(column -> !identitySources.contains(column.id()))
                .toList();
    }

    private static <K> Map<K, FileTotals> totals(InspectedTable table, Function<Partition, K> groupOf, List<Column> columns)
    {
        Map<K, FileTotals> groups = new LinkedHashMap<>();
        try (Stream<Manifest> manifests = table.manifests(Reach.CURRENT, manifest -> !manifest.deletes() && manifest.files().live() != 0, Set.copyOf(columns))) {
            manifests.forEach(manifest -> {
                List<ColumnMetrics> metrics = columns.stream().map(manifest::metrics).toList();
                FileTotals[] byPartition = new FileTotals[manifest.partitions().size()];
                for (int entry : manifest.liveEntries()) {
                    int partition = (int) manifest.partitionIndexes().get(entry);
                    if (byPartition[partition] == null) {
                        byPartition[partition] = groups.computeIfAbsent(groupOf.apply(manifest.partitions().get(partition)), _ -> new FileTotals(columns));
                        checkSize(table, groups.size(), columns.size());
                    }
                    byPartition[partition].add(manifest, entry, metrics);
                }
            });
        }
        return groups;
    }

    private static void checkSize(InspectedTable table, long groups, int columns)
    {
        if (groups * columns > MAX_COLUMN_TOTALS) {
            throw new TrinoException(ICEBERG_LIMIT_EXCEEDED, "Table %s has too many partitions to show the metrics of its %s columns: leave out column 'data', or group its $files"
                    .formatted(table.table().name(), columns));
        }
    }

    private static Block partitioning(TableMetadata metadata, Layout layout)
    {
        return ArrayValueBuilder.buildArrayValue(TEXTS, layout.fields().size(), elements -> layout.fields().stream()
                .filter(field -> !field.alwaysNull())
                .forEach(field -> VARCHAR.writeString(elements, spelling(metadata, field))));
    }

    /// A dropped column goes by the name that it last had.
    private static String spelling(TableMetadata metadata, Layout.Field field)
    {
        return Stream.concat(Stream.of(metadata.schema()), metadata.schemas().reversed().stream())
                .filter(schema -> schema.findField(field.sourceId()) != null)
                .findFirst()
                .map(new Term(field.sourceId(), field.transform())::toSql)
                .orElse(field.name());
    }
}
