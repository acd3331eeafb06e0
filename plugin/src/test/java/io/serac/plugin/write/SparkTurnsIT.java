package io.serac.plugin.write;

import io.trino.Session;
import org.testng.annotations.Test;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

import static io.serac.plugin.TestingLake.lake;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

/// Real Spark and Serac change one Hadoop-catalog table in turns. It runs in the `spark` profile.
public class SparkTurnsIT
{
    private static final Path SOURCES = Path.of("src", "test", "spark").toAbsolutePath();

    @Test(timeOut = 900_000)
    public void writeEvolveAndRead()
            throws Exception
    {
        Path folder = Files.createDirectories(lake().root().resolve("spark"));
        String warehouse = "file://" + Files.createDirectories(folder.resolve("warehouse"));
        try (Spark spark = new Spark(folder, warehouse)) {
            lake().runner().createCatalog("shared", "serac", Map.of(
                    "iceberg.catalog.type", "hadoop",
                    "iceberg.hadoop-catalog.warehouse", warehouse,
                    "fs.local.enabled", "true",
                    "local.location", "/"));
            serac("CREATE SCHEMA db");
            serac("CREATE TABLE db.t WITH (partitioning = ARRAY['day(ts)'], sorted_by = ARRAY['k']) AS "
                    + "SELECT CAST(k AS integer) k, 'é' || CAST(k AS varchar) s, date_add('hour', 12 * k, TIMESTAMP '1969-12-31 00:00:00 UTC') ts FROM UNNEST(sequence(1, 6)) t(k)");
            spark.sql("INSERT INTO db.t VALUES (7, 'spark', TIMESTAMP '2024-01-01 00:00:00'), (8, 'spark', TIMESTAMP '2024-01-01 00:00:00')");
            serac("DELETE FROM db.t WHERE k IN (2, 8)");
            assertBothRead(spark, "SELECT k, s FROM db.t WHERE ts < TIMESTAMP '1970-01-02 00:00:00' OR k > 6", "1|é1", "3|é3", "7|spark");

            spark.sql("ALTER TABLE db.t ADD COLUMN price decimal(20, 2)");
            spark.sql("ALTER TABLE db.t ADD PARTITION FIELD bucket(4, k)");
            spark.sql("ALTER TABLE db.t SET TBLPROPERTIES ('write.delete.mode' = 'merge-on-read', 'write.update.mode' = 'merge-on-read')");
            spark.sql("DELETE FROM db.t WHERE k = 4");
            serac("ALTER TABLE db.t RENAME COLUMN s TO label");
            serac("ALTER TABLE db.t ALTER COLUMN k SET DATA TYPE bigint");
            serac("MERGE INTO db.t t USING (VALUES 3, 9000000000) s(k) ON t.k = s.k "
                    + "WHEN MATCHED THEN UPDATE SET price = -1.5 WHEN NOT MATCHED THEN INSERT (k, label, price) VALUES (s.k, 'serac', 2)");
            assertBothRead(spark, "SELECT k, label, price FROM db.t", "1|é1|null", "3|é3|-1.50", "5|é5|null", "6|é6|null", "7|spark|null", "9000000000|serac|2.00");
            assertBothRead(spark, "SELECT label FROM db.t WHERE k = 9000000000", "serac");

            serac("ALTER TABLE db.t SET PROPERTIES format_version = 3, partitioning = ARRAY[]");
            serac("INSERT INTO db.t (k, label) SELECT k, 'v3' FROM UNNEST(sequence(10, 14)) t(k)");
            String rowId = serac("SELECT \"$row_id\" FROM db.t WHERE k = 12").getFirst();
            serac("DELETE FROM db.t WHERE k = 10");
            spark.sql("UPDATE db.t SET label = 'spark' WHERE k = 11");
            serac("UPDATE db.t SET label = 'serac' WHERE k = 12");
            assertBothRead(spark, "SELECT k, label FROM db.t WHERE k BETWEEN 10 AND 14", "11|spark", "12|serac", "13|v3", "14|v3");
            assertThat(spark.sql("SELECT _row_id FROM db.t WHERE k = 12")).containsExactly(rowId);

            spark.sql("CALL system.rewrite_data_files(table => 'db.t', options => map('rewrite-all', 'true'))");
            assertThat(serac("SELECT \"$row_id\" FROM db.t WHERE k = 12")).containsExactly(rowId);
            assertBothRead(spark, "SELECT count(*), sum(k) FROM db.t", "10|9000000072");
        }
    }

    private static void assertBothRead(Spark spark, String query, String... rows)
            throws IOException
    {
        assertThat(serac(query)).as("Serac").containsExactlyInAnyOrder(rows);
        assertThat(spark.sql(query)).as("Spark").containsExactlyInAnyOrder(rows);
    }

    private static List<String> serac(String sql)
    {
        return Readers.rows(session(), sql);
    }

    private static Session session()
    {
        return Session.builder(lake().runner().getDefaultSession()).setCatalog("shared").build();
    }

    private static final class Spark
            implements AutoCloseable
    {
        private final Process process;
        private final Path log;

        Spark(Path folder, String warehouse)
                throws IOException, InterruptedException
        {
            log = folder.resolve("spark.log");
            Path classpath = folder.resolve("classpath");
            Process maven = new ProcessBuilder(
                    Path.of(System.getProperty("maven.home"), "bin", "mvn").toString(),
                    "--batch-mode",
                    "--file=" + SOURCES.resolve("pom.xml"),
                    "-Dmaven.repo.local=" + System.getProperty("localRepository"),
                    "-Dmdep.outputFile=" + classpath,
                    "dependency:build-classpath")
                    .redirectErrorStream(true).redirectOutput(log.toFile()).start();
            assertThat(maven.waitFor()).as("%s", Files.readString(log)).isZero();

            ProcessBuilder spark = new ProcessBuilder(
                    Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                    "-Xmx1g",
                    "-XX:TieredStopAtLevel=1",
                    "-XX:+UseSerialGC",
                    "-Dstdin.encoding=UTF-8",
                    "-Dstdout.encoding=UTF-8",
                    "-Dio.netty.tryReflectionSetAccessible=true",
                    "--sun-misc-unsafe-memory-access=allow",
                    "--enable-native-access=ALL-UNNAMED",
                    "--add-opens=java.base/java.nio=ALL-UNNAMED",
                    "--add-opens=java.base/java.lang.invoke=ALL-UNNAMED",
                    "--add-opens=java.base/java.util=ALL-UNNAMED",
                    "--add-opens=java.base/jdk.internal.ref=ALL-UNNAMED",
                    "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
                    "--add-opens=java.base/sun.util.calendar=ALL-UNNAMED",
                    SOURCES.resolve("SparkSql.java").toString(),
                    warehouse);
            spark.environment().putAll(Map.of("CLASSPATH", Files.readString(classpath), "SPARK_LOCAL_IP", "127.0.0.1"));
            process = spark.directory(folder.toFile()).redirectError(log.toFile()).start();
        }

        List<String> sql(String statement)
                throws IOException
        {
            process.outputWriter(UTF_8).append(statement).append('\n').flush();
            List<String> rows = new ArrayList<>();
            for (String line = ""; !"done".equals(line); line = process.inputReader(UTF_8).readLine()) {
                if (line == null) {
                    throw new AssertionError("Spark failed at: " + statement + "\n" + Files.readString(log));
                }
                if (line.startsWith("row ")) {
                    rows.add(line.substring("row ".length()));
                }
            }
            return rows;
        }

        @Override
        public void close()
        {
            process.destroy();
        }
    }
}
