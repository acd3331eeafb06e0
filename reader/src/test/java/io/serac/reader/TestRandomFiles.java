package io.serac.reader;

import io.serac.common.filter.Filter;
import io.serac.reader.RandomField.Picked;
import io.trino.spi.connector.SourcePage;
import org.roaringbitmap.longlong.Roaring64NavigableMap;
import org.testng.annotations.Test;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

import static io.serac.reader.RandomFile.onProjections;
import static io.serac.reader.RandomFile.oneOf;
import static io.trino.spi.type.BigintType.BIGINT;
import static java.lang.Math.toIntExact;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

/// Compares random requests on random files from parquet-java with a row-by-row evaluation of the generated values.
public class TestRandomFiles
{
    private static final int SCALE = Integer.getInteger("serac.test.scale", 1);

    @Test
    public void testSmallFiles()
    {
        IntStream.range(0, 150 * SCALE).forEach(seed -> check(seed, 1 + seed % 150, 3));
    }

    @Test
    public void testFilesOfManyPages()
    {
        IntStream.range(0, 150 * SCALE).forEach(seed -> check(1_000_000 + seed, 2500, seed % 3));
    }

    @Test
    public void testFilesOfManyBatches()
    {
        IntStream.range(0, 6 * SCALE).forEach(seed -> check(2_000_000 + seed, 80_000, seed % 2));
    }

    private static void check(int seed, int rowCount, int depth)
    {
        Random random = new Random(new SplittableRandom(seed).nextLong());
        RandomFile file = RandomFile.create(random, rowCount, depth);
        byte[] enlarged = FileWriting.enlarge(file.bytes());
        for (int attempt = 0; attempt < 8; attempt++) {
            ReadOptions options = oneOf(random, Reading.LOCAL, Reading.LOCAL, Reading.REMOTE, new ReadOptions(Optional.empty(), Reading.POOL, false, false));
            try (ParquetFile parquet = Reading.open(random.nextBoolean() ? enlarged : file.bytes(), options)) {
                parquet.prefetch();
                checkRequest(random, file, parquet);
            }
            catch (RuntimeException | AssertionError e) {
                throw new AssertionError("seed %s, request %s: %s".formatted(seed, attempt, file.fields().stream().map(RandomField::declaration).collect(joining(" "))), e);
            }
        }
    }

    private static void checkRequest(Random random, RandomFile file, ParquetFile parquet)
    {
        ParquetFooter footer = parquet.readFooter();
        int rowCount = file.rows().size();
        assertThat(footer.rowCount()).isEqualTo(rowCount);

        Filter<Picked> filter = random.nextInt(4) == 0 ? Filter.all() : file.anyFilter(random, footer.schema(), 2);
        long firstRow = random.nextInt(3) == 0 ? random.nextInt(rowCount) : 0;
        long endRow = random.nextInt(3) == 0 ? random.nextLong(firstRow, rowCount + 1) : Long.MAX_VALUE;
        BitSet expected = new BitSet();
        RowSelection selection = randomSelection(random, rowCount, expected);
        for (int row = 0; row < rowCount; row++) {
            expected.set(row, expected.get(row) && row >= firstRow && row < endRow && file.matches(filter, row));
        }

        long[] count = new long[1];
        Reading.forEachPage(parquet.read(footer, new ReadRequest(List.of(), onProjections(filter), firstRow, endRow, selection)), page -> count[0] += page.getPositionCount());
        assertThat(count[0]).as("count of %s", filter).isEqualTo(expected.cardinality());

        List<Picked> columns = IntStream.rangeClosed(0, random.nextInt(4)).mapToObj(_ -> file.anyColumn(random, footer.schema())).toList();
        List<Projection> projections = Stream.concat(columns.stream().map(Picked::projection), Stream.of(new Projection.RowPosition())).toList();
        RowReader reader = parquet.read(footer, new ReadRequest(projections, onProjections(filter), firstRow, endRow, selection));
        List<Filter<Picked>> advice = new ArrayList<>();
        boolean advised = random.nextInt(3) == 0;
        Runnable advise = () -> {
            if (advised && advice.size() < 3 && random.nextBoolean()) {
                advice.add(file.anyFilter(random, footer.schema(), 1));
                reader.setAdvisoryFilter(onProjections(Filter.and(advice)));
            }
        };
        advise.run();
        BitSet missing = (BitSet) expected.clone();
        Reading.forEachPage(reader, page -> {
            assertThat(page.getPositionCount()).isBetween(1, 8192);
            for (Object position : Reading.values(BIGINT, page.getBlock(columns.size()))) {
                int row = toIntExact((long) position);
                if (!missing.get(row)) {
                    throw new AssertionError("row %s is repeated or does not match %s".formatted(row, filter));
                }
                missing.clear(row);
            }
            checkPage(random, file, columns, page);
            advise.run();
        });
        Filter<Picked> allAdvice = Filter.and(advice);
        assertThat(missing.stream().filter(row -> file.matches(allAdvice, row)).limit(5)).as("rows missing from %s with advice %s", filter, advice).isEmpty();
    }

    /// Skips columns and narrows the page between them, as the engine and the connector do.
    private static void checkPage(Random random, RandomFile file, List<Picked> columns, SourcePage page)
    {
        for (int channel = 0; channel < columns.size(); channel++) {
            if (random.nextInt(5) == 0) {
                double share = oneOf(random, 0.0, 0.02, 0.5, 0.95, 1.0);
                int[] kept = IntStream.range(-1, page.getPositionCount()).filter(position -> position < 0 || random.nextDouble() < share).toArray();
                if (kept.length > 2 && random.nextInt(8) == 0) {
                    kept[1] = kept[kept.length - 1];
                }
                List<Object> before = Reading.values(BIGINT, page.getBlock(columns.size()));
                page.selectPositions(kept, 1, kept.length - 1);
                assertThat(Reading.values(BIGINT, page.getBlock(columns.size()))).isEqualTo(Arrays.stream(kept).skip(1).mapToObj(before::get).toList());
            }
            if (random.nextInt(6) > 0) {
                Picked column = columns.get(channel);
                List<Object> positions = Reading.values(BIGINT, page.getBlock(columns.size()));
                assertThat(Reading.values(column.projection().type(), page.getBlock(channel)))
                        .isEqualTo(positions.stream().map(row -> column.apply(file.rows().get(toIntExact((long) row)))).toList());
            }
        }
    }

    private static RowSelection randomSelection(Random random, int rowCount, BitSet selected)
    {
        int kind = random.nextInt(4);
        double share = kind < 2 ? 0 : oneOf(random, 0.001, 0.05, 0.5, 0.99);
        long[] listed = LongStream.concat(
                        LongStream.range(0, rowCount + 10).filter(row -> random.nextDouble() < share || (share > 0.01 && row % 70_000 > rowCount / 2)),
                        LongStream.of(1L << 32))
                .toArray();
        Arrays.stream(listed).filter(row -> row < rowCount).forEach(row -> selected.set((int) row));
        if (kind == 3) {
            return RowSelection.only(listed);
        }
        selected.flip(0, rowCount);
        Roaring64NavigableMap deleted = Roaring64NavigableMap.bitmapOf(listed);
        if (random.nextBoolean()) {
            deleted.runOptimize();
        }
        return kind == 0 ? RowSelection.all() : RowSelection.except(deleted);
    }
}
