package io.serac.benchmark.kernel;

import com.google.common.collect.Streams;
import com.google.common.primitives.Ints;
import io.serac.common.filter.Filter;
import io.serac.planner.MatchIterator;
import io.serac.planner.ScanPlanner;
import io.serac.planner.manifest.ManifestCache;
import io.serac.planner.manifest.SnapshotFiles;
import io.serac.planner.prune.ManifestMatch;
import io.serac.planner.schema.Column;
import io.trino.spi.predicate.Domain;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.inmemory.InMemoryCatalog;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;

import static com.google.common.base.Verify.verify;
import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static io.trino.spi.type.BigintType.BIGINT;

/// The time to find the one file that holds a key. Partitions do not help, so every manifest's bounds are tested.
/// Only the manifests exist, and they are in memory.
@SuppressWarnings("NullAway.Init")
public class PlannerBenchmark
        extends Kernel
{
    private static final int FILES_IN_MANIFEST = 5_000;
    private static final long ROWS_IN_FILE = 1_000;
    private static final long CACHE_BYTES = 200 << 20;
    private static final Schema SCHEMA = new Schema(IntStream.rangeClosed(1, 8).mapToObj(id -> Types.NestedField.optional(id, "c" + id, Types.LongType.get())).toList());
    private static final Column KEY = new Column(1, List.of(), "c1", BIGINT);

    private final ManifestCache usedCache = new ManifestCache(CACHE_BYTES);

    @Param({"100000", "1000000"})
    public int files;

    private Table table;
    private SnapshotFiles snapshot;

    @Setup
    public void writeManifests()
    {
        InMemoryCatalog catalog = new InMemoryCatalog();
        catalog.initialize("benchmark", Map.of());
        catalog.createNamespace(Namespace.of("db"));
        table = catalog.createTable(TableIdentifier.of("db", "large"), SCHEMA, PartitionSpec.builderFor(SCHEMA).identity("c2").build());
        for (int first = 0; first < files; first += FILES_IN_MANIFEST) {
            AppendFiles append = table.newFastAppend();
            IntStream.range(first, Math.min(files, first + FILES_IN_MANIFEST)).mapToObj(this::dataFile).forEach(append::appendFile);
            append.commit();
        }
        snapshot = SnapshotFiles.of(table.name(), ((HasTableOperations) table).operations().current(), table.currentSnapshot(), table.schema());
    }

    @Benchmark
    public int cold()
    {
        return plan(new ManifestCache(CACHE_BYTES));
    }

    @Benchmark
    public int warm()
    {
        return plan(usedCache);
    }

    private int plan(ManifestCache cache)
    {
        Filter<Column> filter = Filter.in(KEY, Domain.singleValue(BIGINT, files / 2 * ROWS_IN_FILE));
        try (MatchIterator matches = new ScanPlanner(cache, Runnable::run, 1).scan(snapshot, table.io(), filter).dataFiles(List.of())) {
            int kept = Streams.stream(matches).mapToInt(ManifestMatch::size).sum();
            verify(kept == 1, "kept %s files", kept);
            return kept;
        }
    }

    private DataFile dataFile(int index)
    {
        Map<Integer, Long> rows = forEachColumn(ROWS_IN_FILE);
        Map<Integer, ByteBuffer> lower = forEachColumn(Conversions.toByteBuffer(Types.LongType.get(), index * ROWS_IN_FILE));
        Map<Integer, ByteBuffer> upper = forEachColumn(Conversions.toByteBuffer(Types.LongType.get(), (index + 1) * ROWS_IN_FILE - 1));
        return DataFiles.builder(table.spec())
                .withPath("%s/data/%s.parquet".formatted(table.location(), UUID.nameUUIDFromBytes(Ints.toByteArray(index))))
                .withPartitionValues(List.of(String.valueOf(index / 100)))
                .withFileSizeInBytes(1 << 20)
                .withMetrics(new Metrics(ROWS_IN_FILE, rows, rows, forEachColumn(0L), null, lower, upper))
                .build();
    }

    private static <T> Map<Integer, T> forEachColumn(T value)
    {
        return SCHEMA.columns().stream().collect(toImmutableMap(Types.NestedField::fieldId, _ -> value));
    }
}
