package io.serac.planner;

import com.google.common.base.Suppliers;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Multiset;
import com.google.common.collect.Streams;
import io.serac.common.filter.Filter;
import io.serac.planner.ModelTable.Row;
import io.serac.planner.manifest.ManifestCache;
import io.serac.planner.prune.FileFilter;
import io.serac.planner.prune.Residual;
import io.serac.planner.schema.Column;
import io.serac.planner.schema.IcebergTypes;
import io.serac.planner.schema.Values;
import io.serac.planner.split.ScanFile;
import io.serac.planner.split.ScanFiles;
import io.serac.planner.summary.Accumulator;
import io.serac.planner.summary.Aggregate;
import io.serac.planner.summary.AggregatePlan;
import io.serac.planner.summary.ScanStatistics;
import io.serac.planner.summary.TopN;
import io.serac.planner.summary.TopNFiles;
import io.trino.spi.block.Block;
import io.trino.spi.connector.SortOrder;
import io.trino.spi.function.InvocationConvention;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeOperators;
import io.trino.spi.type.TypeUtils;
import org.jspecify.annotations.Nullable;
import org.testng.annotations.Test;

import java.lang.invoke.MethodHandle;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import java.util.stream.Stream;

import static io.trino.spi.function.InvocationConvention.InvocationArgumentConvention.BLOCK_POSITION;
import static io.trino.spi.function.InvocationConvention.InvocationReturnConvention.FAIL_ON_NULL;
import static io.trino.spi.type.TypeUtils.readNativeValue;
import static io.trino.spi.type.TypeUtils.writeNativeValue;
import static java.util.Comparator.comparing;
import static org.assertj.core.api.Assertions.assertThat;

/// Compares what the planner concludes from manifests with a look at every row.
public class TestRandomTables
{
    private static final int TABLES = Integer.getInteger("tables", 60);
    private static final TypeOperators OPERATORS = new TypeOperators();
    private static final Supplier<List<ModelTable>> MODELS = Suppliers.memoize(() -> RandomTables.forSeeds(TABLES, RandomTables::table));

    private final ScanPlanner planner = new ScanPlanner(new ManifestCache(1 << 26), Runnable::run, 2);

    private interface Trial
    {
        void run(ModelTable model, RandomTables random, String label);
    }

    @Test
    public void testFiltersKeepExactlyTheMatchingRows()
    {
        Multiset<String> seen = HashMultiset.create();
        repeat(60, (model, random, label) -> {
            Filter<Column> filter = random.filter(model);
            List<ScanFile> files = ModelTable.plan(model.scan(planner, filter));
            assertThat(files.stream().flatMap(file -> model.read(file, filter)).toList()).as("%s: %s", label, filter).containsExactlyInAnyOrderElementsOf(model.matching(filter));

            seen.add("skipped", model.rows().size() - files.size());
            seen.add("settled", (int) files.stream().filter(file -> file.residual() == Residual.NOTHING).count());
            for (List<Row> rows : model.rows().values()) {
                seen.add("skippable", rows.stream().noneMatch(row -> row.matches(filter)) ? 1 : 0);
                seen.add("whole", rows.stream().allMatch(row -> row.matches(filter)) ? 1 : 0);
            }
        });
        // A quarter of the metrics lack bounds or counts
        assertThat(seen.count("skipped")).isGreaterThan(seen.count("skippable") * 2 / 3);
        assertThat(seen.count("settled")).isGreaterThan(seen.count("whole") / 2);
    }

    @Test
    public void testNarrowingKeepsRowsThatMatchBothFilters()
    {
        repeat(15, (model, random, label) -> {
            Filter<Column> filter = random.filter(model);
            Filter<Column> dynamic = random.filter(model);
            Scan scan = model.scan(planner, filter);
            try (MatchIterator matches = scan.dataFiles(model.columns())) {
                matches.narrow(FileFilter.forDataFiles(dynamic, scan.snapshot()));
                List<ScanFile> files = ImmutableList.copyOf(ScanFile.allOf(scan, matches));
                assertThat(files.stream().flatMap(file -> model.read(file, filter)).filter(row -> row.matches(dynamic)).toList()).as(label)
                        .containsExactlyInAnyOrderElementsOf(model.matching(filter.and(dynamic)));
                assertThat(matches.countsBySpec().values().stream().mapToLong(counts -> counts.filesKept() + counts.filesSkipped()).sum()).as(label).isEqualTo(model.rows().size());
            }
        });
    }

    @Test
    public void testAggregates()
    {
        Multiset<Boolean> answered = HashMultiset.create();
        repeat(30, (model, random, label) -> {
            Filter<Column> filter = random.below(3) == 0 ? Filter.all() : random.filter(model);
            List<Aggregate> aggregates = Stream.generate(() -> random.below(5) == 0
                            ? new Aggregate(Aggregate.Function.COUNT, Optional.empty())
                            : new Aggregate(random.pick(List.of(Aggregate.Function.values())), Optional.of(random.pick(model.columns()))))
                    .limit(1 + random.below(2))
                    .toList();
            Optional<AggregatePlan> plan = AggregatePlan.of(model.scan(planner, filter), aggregates);
            answered.add(plan.isPresent());
            for (int index = 0; plan.isPresent() && index < aggregates.size(); index++) {
                Aggregate aggregate = aggregates.get(index);
                Accumulator accumulator = new Accumulator(aggregate, plan.get().partials().get(index));
                Stream.concat(plan.get().uncounted().stream(), aggregate.function() == Aggregate.Function.COUNT ? Stream.empty() : plan.get().counted().stream())
                        .flatMap(file -> model.read(file, filter))
                        .forEach(row -> accumulator.addRows(1, aggregate.column().map(column -> block(row, column))));
                assertThat(comparable(aggregate.resultType(), readNativeValue(aggregate.resultType(), accumulator.result(), 0))).as("%s: %s of %s", label, aggregate, filter)
                        .isEqualTo(comparable(aggregate.resultType(), aggregate(aggregate, model.matching(filter))));
            }
        });
        assertThat(answered.count(true)).isGreaterThan(answered.count(false));
    }

    @Test
    public void testTopN()
    {
        Multiset<String> seen = HashMultiset.create();
        repeat(30, (model, random, label) -> {
            Filter<Column> filter = random.below(2) == 0 ? Filter.all() : random.filter(model);
            TopN topN = new TopN(random.pick(model.columns()), random.pick(List.of(SortOrder.values())), 1 + random.below(6), true);
            Comparator<Block> keyOrder = engineOrder(topN.column().type(), topN.order());
            Comparator<Row> order = comparing(row -> block(row, topN.column()), keyOrder);
            String description = "%s: %s of %s".formatted(label, topN, filter);

            Scan scan = model.scan(planner, filter);
            List<ScanFile> files = ImmutableList.copyOf(new TopNFiles(scan, scan.dataFiles(List.of(topN.column())), topN));
            List<Row> sorted = model.matching(filter).stream().sorted(order).toList();
            List<Row> needed = sorted.stream().takeWhile(row -> order.compare(row, sorted.get(Math.min(topN.count(), sorted.size()) - 1)) <= 0).toList();
            assertThat(files.stream().flatMap(file -> model.read(file, filter)).toList()).as(description).containsAll(needed);
            for (ScanFile file : files) {
                file.earliestKey().ifPresent(key -> assertThat(model.read(file, filter).toList()).as(description)
                        .allMatch(row -> topN.firstToLast().compare(readNativeValue(topN.column().type(), key, 0), row.get(topN.column())) <= 0));
            }
            assertThat(sorted).as(description).isSortedAccordingTo(comparing(row -> row.get(topN.column()), topN.firstToLast()));
            assertThat(ScanFiles.encode(files, Optional.of(topN.column().type())).decode().stream().map(file -> describe(file, topN)))
                    .containsExactlyElementsOf(files.stream().map(file -> describe(file, topN)).toList());
            seen.add("kept", files.size());
            seen.add("matching", ModelTable.plan(scan).size());
        });
        assertThat(seen.count("kept")).isLessThan(seen.count("matching") * 4 / 5);
    }

    @Test
    public void testLimitStopsOnlyWithEnoughRows()
    {
        repeat(10, (model, random, label) -> {
            Filter<Column> filter = random.filter(model);
            int limit = 1 + random.below(10);
            Iterator<ScanFile> files = ScanFile.untilCertain(ModelTable.plan(model.scan(planner, filter)).iterator(), limit);
            assertThat(Streams.stream(files).flatMap(file -> model.read(file, filter)).count()).as(label).isGreaterThanOrEqualTo(Math.min(limit, model.matching(filter).size()));
        });
    }

    @Test
    public void testStatistics()
    {
        repeat(10, (model, random, label) -> {
            Filter<Column> filter = random.below(4) == 0 ? Filter.all() : random.filter(model);
            double rows = ScanStatistics.estimate(model.scan(planner, filter), Set.copyOf(model.columns()), Map.of()).getRowCount().getValue();
            double all = model.matching(Filter.all()).size();
            assertThat(rows).as("%s: %s", label, filter).isBetween(filter.matchesAll() ? all : model.matching(filter).isEmpty() ? 0 : Double.MIN_VALUE, all);
        });
    }

    @Test
    public void testTinyCacheUnderConcurrentScans()
    {
        ManifestCache cache = new ManifestCache(8000);
        try (ExecutorService executor = Executors.newFixedThreadPool(2)) {
            ScanPlanner shared = new ScanPlanner(cache, executor, 3);
            MODELS.get().parallelStream().forEach(model -> {
                for (Column column : model.columns()) {
                    try (MatchIterator abandoned = model.scan(shared, Filter.all()).dataFiles(List.of(column))) {
                        assertThat(abandoned.hasNext()).isTrue();
                    }
                    assertThat(ModelTable.plan(model.scan(shared, Filter.all())).stream().map(file -> file.file().path())).containsExactlyInAnyOrderElementsOf(model.rows().keySet());
                }
            });
        }
        assertThat(cache.getEntries().getEvictionCount()).isPositive();
    }

    private static void repeat(int times, Trial trial)
    {
        for (int table = 0; table < TABLES; table++) {
            RandomTables random = new RandomTables(-table - 1);
            for (int round = 0; round < times; round++) {
                trial.run(MODELS.get().get(table), random, "table %s, round %s".formatted(table, round));
            }
        }
    }

    private static List<Object> describe(ScanFile file, TopN topN)
    {
        return List.of(file.withEarliestKey(Optional.empty()), file.earliestKey().map(key -> readNativeValue(topN.column().type(), key, 0)));
    }

    private static @Nullable Object aggregate(Aggregate aggregate, List<Row> rows)
    {
        List<Object> values = rows.stream().flatMap(row -> Stream.ofNullable(aggregate.column().isEmpty() ? row : row.get(aggregate.column().get()))).toList();
        if (aggregate.function() == Aggregate.Function.COUNT) {
            return (long) values.size();
        }
        Type type = aggregate.resultType();
        Comparator<Block> order = engineOrder(type, aggregate.function() == Aggregate.Function.MIN ? SortOrder.ASC_NULLS_LAST : SortOrder.DESC_NULLS_LAST);
        return values.stream()
                .filter(value -> !TypeUtils.isFloatingPointNaN(type, value))
                .min(comparing(value -> writeNativeValue(type, value), order))
                .or(() -> values.stream().findFirst())
                .orElse(null);
    }

    /// Either zero is a right minimum or maximum of the two.
    private static @Nullable Object comparable(Type type, @Nullable Object value)
    {
        return value != null && IcebergTypes.isFloatingPoint(type) ? (Object) (((Number) Values.toIceberg(type, value)).doubleValue() + 0.0) : value;
    }

    private static Block block(Row row, Column column)
    {
        return writeNativeValue(column.type(), row.get(column));
    }

    private static Comparator<Block> engineOrder(Type type, SortOrder order)
    {
        MethodHandle operator = OPERATORS.getOrderingOperator(type, order, InvocationConvention.simpleConvention(FAIL_ON_NULL, BLOCK_POSITION, BLOCK_POSITION));
        return (left, right) -> {
            try {
                return (int) operator.invoke(left, 0, right, 0);
            }
            catch (Throwable e) {
                throw new AssertionError(e);
            }
        };
    }
}
