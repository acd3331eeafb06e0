package io.serac.plugin.read;

import com.google.common.collect.Streams;
import com.sun.management.OperatingSystemMXBean;
import io.airlift.log.Logger;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Transaction;
import org.testng.annotations.BeforeClass;
import org.testng.annotations.Test;

import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import java.util.stream.LongStream;

import static io.serac.plugin.TestingLake.lake;
import static io.serac.plugin.ddl.Statements.lines;
import static io.serac.plugin.ddl.Statements.load;
import static io.serac.plugin.ddl.Statements.run;
import static io.trino.spi.StandardErrorCode.EXCEEDED_LOCAL_MEMORY_LIMIT;
import static io.trino.testing.assertions.TrinoExceptionAssert.assertThatTrinoException;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

/// Each kind of input at one size and at ten times that size. The answers are checked, and the costs are logged.
/// At a scale of 100 and on a 2 GB heap, this is the trial of docs/reliability.md.
public class TestTenfoldInput
{
    private static final Logger log = Logger.get(TestTenfoldInput.class);
    private static final OperatingSystemMXBean SYSTEM = (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
    private static final int SCALE = Integer.getInteger("serac.test.scale", 1);
    private static final int LARGE_VALUE_BYTES = 10 << 20;

    @BeforeClass
    public void startServer()
    {
        run("SELECT 1");
    }

    @Test
    public void testRows()
    {
        atBothSizes(20_000 * SCALE, count -> {
            String table = "tenfold_rows" + count;
            measure("Write rows", count, () -> run("CREATE TABLE %s AS SELECT k, md5(to_big_endian_64(k)) v FROM %s".formatted(table, keys(count))));
            measure("Read rows", count, () -> assertThat(lake().value("SELECT sum(k % 2 + length(v)) FROM " + table)).isEqualTo(count / 2 + 16 * count));
        });
    }

    @Test
    public void testFilesAndDeleteFiles()
    {
        atBothSizes(10 * SCALE, count -> {
            String table = "tenfold_files" + count;
            measure("Write files", count, () -> run("CREATE TABLE %s WITH (partitioning = ARRAY['truncate(k, 2)']) AS SELECT k FROM %s".formatted(table, keys(2 * count))));
            measure("Read files", count, () -> assertThat(lake().value("SELECT count_if(k % 2 = 0) FROM " + table)).isEqualTo(count));
            measure("Write delete files", count, () -> run("DELETE FROM %s WHERE k %% 2 = 1".formatted(table)));
            measure("Read delete files", count, () -> assertThat(lake().value("SELECT sum(1 + k % 2) FROM " + table)).isEqualTo(count));
            assertThat(lake().value("SELECT count(*) FROM \"%s$files\"".formatted(table))).isEqualTo(2 * count);
        });
    }

    @Test
    public void testEqualityKeys()
    {
        Map.of("numbers", "k * 1000003", "bytes", "sha256(to_big_endian_64(k))").forEach((kind, key) -> atBothSizes(10_000 * SCALE, count -> {
            String table = "tenfold_%s%s".formatted(kind, count);
            run("CREATE TABLE %s AS SELECT %s v FROM (VALUES BIGINT '1', -1) t(k)".formatted(table, key), "CREATE TABLE %s_keys AS SELECT %s v FROM %s".formatted(table, key, keys(count)));
            RowDelta delta = load(table).newRowDelta();
            for (DataFile file : dataFiles(table + "_keys")) {
                delta.addDeletes(FileMetadata.deleteFileBuilder(PartitionSpec.unpartitioned())
                        .ofEqualityDeletes(1)
                        .withPath(file.location())
                        .withFormat(file.format())
                        .withFileSizeInBytes(file.fileSizeInBytes())
                        .withRecordCount(file.recordCount())
                        .build());
            }
            delta.commit();
            measure("Read equality keys of " + kind, count, () -> assertThat(lines("SELECT v FROM " + table)).hasSize(1));
        }));
    }

    @Test
    public void testSnapshots()
    {
        atBothSizes(SCALE, count -> {
            String table = "tenfold_snapshots" + count;
            run("CREATE TABLE %s AS SELECT 1 k".formatted(table));
            DataFile file = dataFiles(table).getFirst();
            Transaction history = load(table).newTransaction();
            for (int index = 1; index < count; index++) {
                history.newAppend().appendFile(file).commit();
            }
            history.commitTransaction();
            measure("Insert and read after snapshots", count, () -> {
                run("INSERT INTO %s VALUES 1".formatted(table));
                assertThat(lines("SELECT sum(k) FROM %1$s UNION SELECT count(*) FROM \"%1$s$snapshots\"".formatted(table))).containsExactly(String.valueOf(count + 1));
            });
        });
    }

    @Test
    public void testLargeValues()
    {
        atBothSizes(Math.ceilDiv(SCALE, 5), count -> writeAndRead("large_values", "", count, LARGE_VALUE_BYTES));
    }

    @Test
    public void testSortedLargeValues()
    {
        atBothSizes(Math.ceilDiv(SCALE * 3, 5), count -> writeAndRead("sorted_large_values", "WITH (sorted_by = ARRAY['shuffled'])", count, LARGE_VALUE_BYTES));
    }

    @Test
    public void testSortedRows()
    {
        atBothSizes(6000 * SCALE, count -> writeAndRead("sorted_rows", "WITH (sorted_by = ARRAY['shuffled'])", count, 1024));
    }

    /// At 2,000 columns, the distinct counts' sketches are more than the engine can send in one piece.
    @Test
    public void testColumns()
    {
        atBothSizes(2 * SCALE, width -> {
            String table = "tenfold_columns" + width;
            String columns = LongStream.range(0, width).mapToObj("k c%s"::formatted).collect(joining(", "));
            measure("Write columns", width, () -> run("CREATE TABLE %s AS SELECT %s FROM %s".formatted(table, columns, keys(10_000))));
            assertThat(lake().value("SELECT sum(c%s %% 2) FROM %s".formatted(width - 1, table))).isEqualTo(5000L);
        });
    }

    @Test
    public void testWideInsertBesideBundledConnector()
    {
        atBothSizes(2 * SCALE, width -> {
            for (String catalog : List.of("bundled", "lake")) {
                String table = "tenfold_%s%s".formatted(catalog, width);
                run("CREATE TABLE %s (%s)".formatted(table, LongStream.range(0, width).mapToObj("c%s bigint"::formatted).collect(joining(", "))));
                String values = LongStream.range(0, width).mapToObj(String::valueOf).collect(joining(", "));
                measure("Insert through %s, columns".formatted(catalog), width, () -> run("INSERT INTO %s.db.%s VALUES (%s)".formatted(catalog, table, values)));
                assertThat(lake().value("SELECT c%s FROM %s".formatted(width - 1, table))).isEqualTo(width - 1);
            }
        });
    }

    private static void writeAndRead(String name, String properties, long count, int valueBytes)
    {
        String table = "tenfold_" + name + count;
        String rows = "SELECT xxhash64(to_big_endian_64(k)) shuffled, rpad(to_big_endian_64(k), %s, sha512(to_big_endian_64(k))) v FROM %s".formatted(valueBytes, keys(count));
        measure("Write " + name, count, () -> run("CREATE TABLE %s %s AS %s".formatted(table, properties, rows)));
        measure("Read " + name, count, () -> assertThat(lake().value("SELECT sum(length(v)) FROM %s WHERE xxhash64(substr(v, 1, 8)) = shuffled".formatted(table))).isEqualTo(count * valueBytes));
    }

    private static void atBothSizes(long usual, LongConsumer trial)
    {
        trial.accept(usual);
        trial.accept(10 * usual);
    }

    private static void measure(String step, long count, Runnable work)
    {
        long start = SYSTEM.getProcessCpuTime();
        String outcome = "done";
        try {
            work.run();
        }
        catch (RuntimeException e) {
            // Nothing at the smallest scale comes near the limit
            if (SCALE == 1) {
                throw e;
            }
            assertThatTrinoException(e).hasErrorCode(EXCEEDED_LOCAL_MEMORY_LIMIT);
            outcome = "over the memory limit";
        }
        log.info("%s: %s %s after %s ms of CPU", step, count, outcome, (SYSTEM.getProcessCpuTime() - start) / 1_000_000);
    }

    private static String keys(long count)
    {
        return "TABLE(sequence(0, %s)) t(k)".formatted(count - 1);
    }

    private static List<DataFile> dataFiles(String table)
    {
        return Streams.stream(load(table).newScan().planFiles()).map(FileScanTask::file).toList();
    }
}
