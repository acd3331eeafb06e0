package io.serac.planner.summary;

import com.google.common.primitives.Longs;
import io.serac.common.filter.Filter;
import io.serac.planner.MatchIterator;
import io.serac.planner.Scan;
import io.serac.planner.manifest.Bounds;
import io.serac.planner.manifest.ColumnMetrics;
import io.serac.planner.manifest.ColumnMetrics.Totals;
import io.serac.planner.manifest.EntryField;
import io.serac.planner.manifest.Manifest;
import io.serac.planner.prune.FileFilter;
import io.serac.planner.prune.ManifestMatch;
import io.serac.planner.prune.Residual;
import io.serac.planner.schema.CalendarFunction;
import io.serac.planner.schema.Column;
import io.serac.planner.schema.Values;
import io.trino.spi.predicate.Domain;
import io.trino.spi.statistics.ColumnStatistics;
import io.trino.spi.statistics.Estimate;
import io.trino.spi.statistics.TableStatistics;
import io.trino.spi.type.VarcharType;
import io.trino.spi.type.VariableWidthType;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.StatisticsFile;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.puffin.StandardBlobTypes;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntToLongFunction;
import java.util.stream.Stream;

/// Estimates what a scan returns. The connector enforces the filter, so the engine leaves its selectivity to us.
public final class ScanStatistics
{
    // The engine's default for how independent the conjuncts of a filter are
    private static final double INDEPENDENCE = 0.75;
    // How much larger text is in memory than in a compressed file, typically
    private static final double TEXT_EXPANSION = 2.7;

    private final Filter<Column> filter;
    private final Map<Integer, Long> distinctCounts;
    private final Map<Column, Totals> totals = new HashMap<>();
    private final double[] rowsPassing;
    private double rows;

    private ScanStatistics(Filter<Column> filter, Map<Integer, Long> distinctCounts)
    {
        this.filter = filter;
        this.distinctCounts = distinctCounts;
        rowsPassing = new double[filter.conjuncts().size()];
    }

    /// @param distinctCounts by field id, for the whole table
    public static TableStatistics estimate(Scan scan, Set<Column> columns, Map<Integer, Long> distinctCounts)
    {
        ScanStatistics statistics = new ScanStatistics(scan.filter(), distinctCounts);
        Set<Column> measured = FileFilter.withMetrics(Stream.concat(columns.stream().map(Column::source), scan.filter().leaves().map(Filter.Leaf::column)));
        try (MatchIterator matches = scan.dataFiles(measured)) {
            matches.forEachRemaining(match -> statistics.add(match, measured));
        }
        return statistics.build(columns);
    }

    /// The distinct counts in the Puffin file of the snapshot, or of its nearest ancestor that has one.
    public static Map<Integer, Long> distinctCounts(TableMetadata metadata, long snapshotId)
    {
        Map<Integer, Long> counts = new HashMap<>();
        statisticsFile(metadata, snapshotId).ifPresent(file -> file.blobMetadata().forEach(blob -> {
            Long count = Longs.tryParse(blob.properties().getOrDefault("ndv", ""));
            if (blob.type().equals(StandardBlobTypes.APACHE_DATASKETCHES_THETA_V1) && blob.fields().size() == 1 && count != null && count >= 0) {
                counts.put(blob.fields().getFirst(), count);
            }
        }));
        return counts;
    }

    public static Optional<StatisticsFile> statisticsFile(TableMetadata metadata, long snapshotId)
    {
        Map<Long, StatisticsFile> files = new HashMap<>();
        metadata.statisticsFiles().forEach(file -> files.put(file.snapshotId(), file));
        Long id = snapshotId;
        while (!files.isEmpty() && id != null && !files.containsKey(id)) {
            Snapshot snapshot = metadata.snapshot(id);
            id = snapshot == null ? null : snapshot.parentId();
        }
        return Optional.ofNullable(files.get(id));
    }

    private void add(ManifestMatch match, Set<Column> columns)
    {
        Manifest manifest = match.manifest();
        IntToLongFunction recordCounts = entry -> Math.max(0, manifest.number(EntryField.RECORD_COUNT, entry));
        Map<Column, Totals> matched = new HashMap<>();
        for (Column column : columns) {
            ColumnMetrics metrics = manifest.metrics(column);
            Totals added = match.size() == manifest.liveEntries().length ? metrics.totals() : metrics.totals(match.entries(), recordCounts);
            matched.put(column, added);
            totals.merge(column, added, (left, right) -> left.plus(right, Values.order(column.type())));
        }

        long matchedRows = 0;
        long[] undecidedRows = new long[rowsPassing.length];
        for (int index = 0; index < match.size(); index++) {
            long fileRows = recordCounts.applyAsLong(match.entries()[index]);
            matchedRows += fileRows;
            for (int conjunct = 0; conjunct < undecidedRows.length; conjunct++) {
                undecidedRows[conjunct] += (match.residual(index) & Residual.of(conjunct)) != 0 ? fileRows : 0;
            }
        }
        rows += matchedRows;
        Selectivity selectivity = new Selectivity(matched, distinctCounts);
        for (int conjunct = 0; conjunct < undecidedRows.length; conjunct++) {
            long undecided = undecidedRows[conjunct];
            rowsPassing[conjunct] += matchedRows - (undecided == 0 ? 0 : undecided * (1 - selectivity.of(filter.conjuncts().get(conjunct))));
        }
    }

    private TableStatistics build(Set<Column> columns)
    {
        if (rows == 0) {
            return TableStatistics.builder().setRowCount(Estimate.zero()).build();
        }
        double kept = 1;
        double weight = 1;
        for (double passing : Arrays.stream(rowsPassing).sorted().toArray()) {
            kept *= Math.pow(passing / rows, weight);
            weight *= INDEPENDENCE;
        }
        double rowCount = Math.max(1, rows * kept);
        Map<Column, Domain> domains = filter.enclosingDomains().getDomains().orElse(Map.of());
        TableStatistics.Builder statistics = TableStatistics.builder().setRowCount(Estimate.of(rowCount));
        for (Column column : columns) {
            Column source = column.source();
            Totals columnTotals = totals.get(source);
            if (columnTotals != null) {
                ColumnStatistics stored = column(source, columnTotals, domains.getOrDefault(source, Domain.all(source.type())), rowCount);
                statistics.setColumnStatistics(column, column.calendarFunction().map(function -> calendar(function, stored, columnTotals.bounds(), rowCount)).orElse(stored));
            }
        }
        return statistics.build();
    }

    /// Without a distinct count for a key such as `date(ts)`, the optimizer would not order the joins.
    private static ColumnStatistics calendar(CalendarFunction function, ColumnStatistics source, Bounds bounds, double rowCount)
    {
        ColumnStatistics.Builder statistics = ColumnStatistics.builder().setNullsFraction(source.getNullsFraction());
        if (bounds.low() != null && bounds.high() != null) {
            long hours = CalendarFunction.hourOf(bounds.high()) - CalendarFunction.hourOf(bounds.low());
            statistics.setDistinctValuesCount(Estimate.of(Math.clamp(hours / function.grain().getDuration().toHours() + 1, 1, rowCount)));
        }
        return statistics.build();
    }

    private ColumnStatistics column(Column column, Totals columnTotals, Domain domain, double rowCount)
    {
        ColumnStatistics.Builder statistics = ColumnStatistics.builder();
        if (!domain.isNullAllowed() || domain.isOnlyNull()) {
            statistics.setNullsFraction(Estimate.of(domain.isOnlyNull() ? 1 : 0));
        }
        else if (columnTotals.rowsWithNullCount() > 0) {
            statistics.setNullsFraction(Estimate.of(Math.min(1, (double) columnTotals.nulls() / columnTotals.rowsWithNullCount())));
        }
        if (column.type() instanceof VariableWidthType && columnTotals.bytes() > 0) {
            statistics.setDataSize(Estimate.of(columnTotals.bytes() * (column.type() instanceof VarcharType ? TEXT_EXPANSION : 1) * rowCount / rows));
        }
        Selectivity.range(column.type(), columnTotals.bounds(), domain.getValues()).ifPresent(statistics::setRange);

        Long distinct = distinctCounts.get(column.id());
        if (domain.getValues().isDiscreteSet()) {
            statistics.setDistinctValuesCount(Estimate.of(Math.min(domain.getValues().getDiscreteSet().size(), rowCount)));
        }
        else if (distinct != null) {
            double share = new Selectivity(totals, distinctCounts).ofValues(column, domain.getValues());
            statistics.setDistinctValuesCount(Estimate.of(Math.min(Math.max(distinct * share, Math.min(distinct, 1)), rowCount)));
        }
        return statistics.build();
    }
}
