package io.serac.plugin.write;

import io.airlift.slice.Slices;
import io.serac.plugin.write.partition.Partitions;
import io.serac.plugin.write.sort.RowSorter;
import io.serac.plugin.write.sort.SortKey;
import io.trino.spi.Page;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeUtils;
import org.jspecify.annotations.Nullable;
import org.testng.annotations.Test;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.VarbinaryType.VARBINARY;
import static org.assertj.core.api.Assertions.assertThat;

public class TestRowSorter
{
    @Test
    public void sortsAnyKeysInMemoryAndThroughSpills()
            throws IOException
    {
        for (int seed = 0; seed < 48; seed++) {
            Random random = new Random(seed);
            List<Type> types = List.of(RandomValues.TYPES.get(seed % RandomValues.TYPES.size()), RandomValues.TYPES.get(random.nextInt(RandomValues.TYPES.size())));
            List<SortKey> keys = IntStream.range(0, 2).mapToObj(channel -> new SortKey(channel, random.nextBoolean(), random.nextBoolean())).toList();
            // No spill, a few long runs, and more runs than one merge takes
            int scenario = seed / RandomValues.TYPES.size();
            List<List<@Nullable Object>> expected = new ArrayList<>();
            List<List<@Nullable Object>> actual = new ArrayList<>();
            try (RowSorter sorter = new RowSorter(types, keys, Path.of("target", "spill"))) {
                for (int index = 0; index < (scenario == 2 ? 150 : 4); index++) {
                    int count = 1 + random.nextInt(List.of(3000, 20_000, 40).get(scenario));
                    Page page = new Page(RandomValues.block(types.get(0), random, count, 300), RandomValues.block(types.get(1), random, count, 5000));
                    IntStream.range(0, count).forEach(row -> expected.add(row(types, page, row)));
                    sorter.add(page);
                    if (scenario > 0) {
                        sorter.spill();
                        assertThat(sorter.retainedBytes()).isZero();
                    }
                }
                sorter.drain((page, positions) -> Arrays.stream(positions).forEach(row -> actual.add(row(types, page, row))));
            }
            expected.sort(order(keys.get(0)).thenComparing(order(keys.get(1))));
            assertThat(actual.equals(expected)).as("seed %s, %s by %s", seed, types, keys).isTrue();
        }
    }

    /// With equal keys, a merge hands out the current page of every run at once.
    @Test
    public void mergesFewRunsOfLargeRowsAtOnce()
            throws IOException
    {
        Page row = new Page(RunLengthEncodedBlock.create(BIGINT, 1L, 1), RunLengthEncodedBlock.create(VARBINARY, Slices.allocate(4 << 20), 1));
        List<Integer> batchRows = new ArrayList<>();
        try (RowSorter sorter = new RowSorter(List.of(BIGINT, VARBINARY), List.of(SortKey.ascending(0)), Path.of("target", "spill"))) {
            for (int run = 0; run < 30; run++) {
                sorter.add(row);
                sorter.spill();
            }
            sorter.drain((_, positions) -> batchRows.add(positions.length));
        }
        assertThat(batchRows).allMatch(rows -> rows <= 8);
        assertThat(batchRows.stream().mapToInt(Integer::intValue).sum()).isEqualTo(30);
    }

    private static List<@Nullable Object> row(List<Type> types, Page page, int row)
    {
        List<@Nullable Object> values = new ArrayList<>();
        types.forEach(type -> values.add(Partitions.stored(type, TypeUtils.readNativeValue(type, page.getBlock(values.size()), row))));
        return values;
    }

    @SuppressWarnings({"unchecked", "NullAway"})
    private static Comparator<List<@Nullable Object>> order(SortKey key)
    {
        Comparator<Object> ascending = (left, right) -> ((Comparable<Object>) left).compareTo(right);
        Comparator<Object> values = key.descending() ? ascending.reversed() : ascending;
        return Comparator.comparing(row -> row.get(key.channel()), key.nullsFirst() ? Comparator.nullsFirst(values) : Comparator.nullsLast(values));
    }
}
