package io.serac.planner;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import io.serac.planner.manifest.Longs;
import io.serac.planner.prune.Residual;
import io.serac.planner.schema.Partition;
import io.serac.planner.split.ScanFile;
import io.serac.planner.split.ScanFiles;
import io.serac.planner.split.SplitPacker;
import io.serac.planner.split.StoredFile;
import org.apache.iceberg.FileFormat;
import org.testng.annotations.Test;

import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

import static java.util.Comparator.comparingLong;
import static org.assertj.core.api.Assertions.assertThat;

public class TestSplitPacker
{
    private static final int MEGABYTE = 1 << 20;
    private static final SplitPacker.Sizing SIZING = new SplitPacker.Sizing(64 * MEGABYTE, 16 << 10, 10, 4);

    @Test
    public void testEveryPartOfEveryFileComesOnceInOrder()
    {
        Random random = new Random(1);
        for (int round = 0; round < 200; round++) {
            List<ScanFile> files = IntStream.range(0, random.nextInt(60)).mapToObj(index -> file(index, 1L << random.nextInt(31), random.nextInt(-1, 2000))).toList();
            List<List<ScanFile>> splits = pack(files);
            assertThat(splits).allSatisfy(split -> assertThat(ScanFiles.encode(split, Optional.empty()).decode()).isNotEmpty().isEqualTo(split));
            Iterator<ScanFile> parts = Iterables.concat(splits).iterator();
            for (ScanFile file : files) {
                ScanFile first = parts.next();
                int count = first.part().count();
                assertThat(first).isEqualTo(file.withPart(new ScanFile.Part(0, count)));
                IntStream.range(1, count).forEach(index -> assertThat(parts.next()).isEqualTo(file.withPart(new ScanFile.Part(index, count))));
            }
            assertThat(parts).isExhausted();
        }
    }

    @Test
    public void testOneSmallFileFillsTheCores()
    {
        assertThat(pack(List.of(file(0, 37 * MEGABYTE, 1_000_000))).size()).isBetween(SIZING.cores(), 5 * SIZING.cores());
    }

    @Test
    public void testTinyFilesArePacked()
    {
        assertThat(pack(IntStream.range(0, 10_000).mapToObj(index -> file(index, 2000, 20)).toList()).size()).isBetween(SIZING.cores(), 5 * SIZING.cores());
    }

    @Test
    public void testLargeScanHasSplitsOfTheLargestSize()
    {
        assertThat(pack(IntStream.range(0, 100).mapToObj(index -> file(index, 256 * MEGABYTE, 1_000_000)).toList())).hasSize(400);
    }

    @Test
    public void testFileThatIsCostlyToOpenGetsFewerParts()
    {
        List<ScanFile> files = List.of(file(0, 32 * MEGABYTE, 1_000_000));
        assertThat(pack(files)).hasSizeGreaterThan(4);
        assertThat(ImmutableList.copyOf(new SplitPacker(files.iterator(), new SplitPacker.Sizing(64 * MEGABYTE, MEGABYTE, 10, 4)))).hasSize(2);
    }

    @Test
    public void testWideFileIsNotCutInsideItsPages()
    {
        List<ScanFile> files = List.of(file(0, 32 * MEGABYTE, 10_000));
        assertThat(ImmutableList.copyOf(new SplitPacker(files.iterator(), new SplitPacker.Sizing(64 * MEGABYTE, 16 << 10, 2000, 4)))).hasSize(1);
    }

    @Test
    public void testOrcIsNotCutFinerThanItsStripes()
    {
        assertThat(pack(List.of(file(0, FileFormat.ORC, 14 * MEGABYTE, 1_000_000)))).hasSize(1);
        assertThat(pack(List.of(file(0, FileFormat.ORC, 128 * MEGABYTE, 1_000_000)))).hasSize(8);
    }

    @Test
    public void testBucketsAreNotMixed()
    {
        List<ScanFile> files = IntStream.range(0, 10_000).mapToObj(index -> file(index, 2000, 20)).toList();
        ToIntFunction<ScanFile> bucket = file -> (int) file.lineage().dataSequenceNumber() % 7;
        List<List<ScanFile>> splits = ImmutableList.copyOf(new SplitPacker(files.iterator(), SIZING, bucket));
        assertThat(splits).hasSizeLessThan(30).allSatisfy(split -> assertThat(split.stream().mapToInt(bucket).distinct()).hasSize(1));
        assertThat(splits.stream().flatMap(List::stream).sorted(comparingLong(file -> file.lineage().dataSequenceNumber())).toList()).isEqualTo(files);
    }

    private static List<List<ScanFile>> pack(List<ScanFile> files)
    {
        return ImmutableList.copyOf(new SplitPacker(files.iterator(), SIZING));
    }

    private static ScanFile file(int index, long size, long rows)
    {
        return file(index, FileFormat.PARQUET, size, rows);
    }

    private static ScanFile file(int index, FileFormat format, long size, long rows)
    {
        return new ScanFile(
                new StoredFile("données/" + index, format, size, rows),
                new Partition(0, List.of()),
                new ScanFile.Lineage(index, Longs.ABSENT),
                Residual.EVERYTHING,
                ScanFile.Deletes.NONE,
                ScanFile.Part.WHOLE,
                Optional.empty());
    }
}
