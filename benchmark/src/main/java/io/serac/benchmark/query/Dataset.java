package io.serac.benchmark.query;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.LongStream;

/// A table, and how to write it.
///
/// @param plainFiles whether its local data files alone give its rows, so that DuckDB can read it
record Dataset(String table, boolean plainFiles, List<Dataset> sources, Recipe recipe)
{
    interface Recipe
    {
        void write(Lakehouse lakehouse)
                throws IOException, SQLException;
    }

    private static final String FEW_COLUMNS = "SELECT id, user_id, country, status, amount FROM events";

    static final Dataset EVENTS = new Dataset("events", true, List.of(), lakehouse -> lakehouse.execute(
            """
            CREATE TABLE events AS
            SELECT id,
                TIMESTAMP '2025-01-01 00:00:00.000000' + id * 10 * INTERVAL '1' SECOND AS seen,
                a %% 1000000 AS user_id,
                split('US CN IN DE BR JP GB FR ID MX KR IT ES CA AU NL SE PL TR IS', ' ')[1 + (a / 7 %% 20) * (b %% 21) / 20] AS country,
                CAST(if(b / 11 %% 100 < 97, 200, 400 + a / 13 %% 120) AS integer) AS status,
                CAST(b / 1000 %% 1000000 * 0.01 AS decimal(12, 2)) AS amount,
                if(a / 17 %% 10 > 0, b / 19 %% 100000 / 7e0) AS latency,
                '/shop/' || CAST(b / 23 %% 400 AS varchar) || '/item/' || CAST(a / 1000000 %% 100000 AS varchar) AS url,
                to_base(b, 16) || '-checkout-service' AS trace
            FROM (SELECT id, %s AS a, %s AS b FROM %s)
            """.formatted(hash("id"), hash("-id - 1"), ids(lakehouse.scaled(2_000_000)))));

    static final Dataset SPARK_EVENTS = new Dataset("spark_events", true, List.of(EVENTS), lakehouse -> lakehouse.library().copy("events", "spark_events"));

    static final Dataset SNAPPY = derived("snappy", true, "WITH (compression_codec = 'SNAPPY') AS SELECT id, country, status, amount, url FROM events");

    static final Dataset DECIMALS = derived("decimals", true,
            "AS SELECT amount AS small, CAST(amount * user_id AS decimal(18, 4)) AS medium, CAST(amount * id AS decimal(38, 10)) AS large FROM events");

    static final Dataset NESTED = derived("nested", true,
            """
            AS SELECT id,
                CAST(ROW(country, status, url) AS ROW(country varchar, status integer, url varchar)) AS request,
                slice(ARRAY[user_id % 50, user_id % 7, id % 11], 1, user_id % 4) AS tags,
                MAP(ARRAY['user', 'shard'], ARRAY[user_id, user_id % 16]) AS labels
            FROM events
            """);

    static final Dataset LONG_STRINGS = derived("long_strings", true,
            "AS SELECT id / 20 AS id, listagg(url || ' ' || country || ' checkout', ' ') WITHIN GROUP (ORDER BY id) AS body FROM events GROUP BY 1");

    static final Dataset VARIANTS = derived("variants", false,
            "WITH (format_version = 3) AS SELECT id, CAST(MAP(ARRAY['country', 'url'], ARRAY[country, url]) AS variant) AS payload FROM events WHERE id % 8 = 0");

    static final Dataset TINY = derived("tiny", true, "AS SELECT country, count(*) AS events FROM events GROUP BY 1");

    static final Dataset WIDE = new Dataset("wide", true, List.of(), lakehouse -> lakehouse.library().writeWide("wide", 1_000, lakehouse.scaled(20_000)));

    static final Dataset POSITION_DELETES = withDeletes("position_deletes", 2);

    static final Dataset DELETION_VECTORS = withDeletes("deletion_vectors", 3);

    static final Dataset EQUALITY_DELETES = new Dataset("equality_deletes", false, List.of(EVENTS), lakehouse -> {
        lakehouse.execute("CREATE TABLE equality_deletes AS " + FEW_COLUMNS);
        lakehouse.library().deleteKeys("equality_deletes", "id", LongStream.range(0, lakehouse.scaled(200_000)).map(index -> index * 10));
    });

    static final Dataset SMALL_FILES = new Dataset("small_files", true, List.of(EVENTS), lakehouse -> {
        String rows = "SELECT id, user_id %% %s AS shard, country, amount FROM events".formatted(lakehouse.scaled(250));
        lakehouse.execute("CREATE TABLE small_files WITH (partitioning = ARRAY['shard']) AS %s WITH NO DATA".formatted(rows));
        long batch = lakehouse.scaled(100_000);
        for (long first = 0; first < 4 * batch; first += batch) {
            lakehouse.execute("INSERT INTO small_files %s WHERE id BETWEEN %s AND %s".formatted(rows, first, first + batch - 1));
        }
    });

    static final Dataset REMOTE = derived("remote", false,
            "WITH (location = 's3://lake/remote', partitioning = ARRAY['month(seen)', 'bucket(user_id, 4)']) AS SELECT id, seen, user_id, country, amount, url FROM events");

    static final Dataset REMOTE_LARGE = derived("remote_large", false, "WITH (location = 's3://lake/remote_large') AS SELECT id, seen, user_id, country, amount, url FROM events");

    static final Dataset REMOTE_FEW = appended("remote_few", ", location = 's3://lake/remote_few'", 4, 250, 2, 25);

    /// An empty table, and a schema of the same name with many more.
    static final Dataset MANY_TABLES = new Dataset("listed", false, List.of(), lakehouse -> {
        lakehouse.library().createEmptyTables("listed", lakehouse.scaled(1_000), 20);
        lakehouse.execute("CREATE TABLE listed (id bigint)");
    });

    static final Dataset FEW = appended("few", "", 2, 500, 1, 5);

    static final Dataset BUSY = appended("busy", "", 10, 20_000, 50, 10);

    static final Dataset HISTORY = appended("history", "", 20, 500, 1, 500);

    /// What the write workloads copy and change.
    static final Dataset SOURCE = derived("source", false, "AS SELECT * FROM events WHERE id % 4 = 0");

    /// As many rows as `SOURCE` has, at most.
    static Dataset inFormat(String format, Dataset original)
    {
        String table = format + "_" + original.table();
        return new Dataset(table, false, List.of(original), lakehouse -> lakehouse.execute(
                "CREATE TABLE %s WITH (format = '%s') AS TABLE %s LIMIT %s".formatted(table, format, original.table(), lakehouse.scaled(500_000))));
    }

    /// Each append adds a file to each shard, and stands for several snapshots.
    private static Dataset appended(String table, String moreProperties, int appends, int rowsEach, int shards, int snapshotsEach)
    {
        return new Dataset(table, false, List.of(EVENTS), lakehouse -> {
            long rows = lakehouse.scaled(rowsEach);
            lakehouse.execute(LongStream.range(0, appends)
                    .mapToObj(append -> "%s SELECT id, country, amount, url, seen, user_id, status, latency, trace, user_id %% %s AS shard FROM events WHERE id BETWEEN %s AND %s".formatted(
                            (append == 0 ? "CREATE TABLE %s WITH (partitioning = ARRAY['shard']%s) AS" : "INSERT INTO %s").formatted(table, moreProperties),
                            shards,
                            append * rows,
                            (append + 1) * rows - 1))
                    .toArray(String[]::new));
            History.multiply(lakehouse.recordedMetadataFile(table), snapshotsEach, lakehouse::path);
        });
    }

    private static Dataset derived(String table, boolean plainFiles, String definition)
    {
        return new Dataset(table, plainFiles, List.of(EVENTS), lakehouse -> lakehouse.execute("CREATE TABLE %s %s".formatted(table, definition)));
    }

    private static Dataset withDeletes(String table, int formatVersion)
    {
        return new Dataset(table, false, List.of(EVENTS), lakehouse -> lakehouse.execute(
                "CREATE TABLE %s WITH (format_version = %s) AS %s".formatted(table, formatVersion, FEW_COLUMNS),
                "DELETE FROM %s WHERE user_id %% 10 = 0".formatted(table)));
    }

    private static String ids(long count)
    {
        return "(SELECT sequential_number AS id FROM TABLE(sequence(start => 0, stop => %s)))".formatted(count - 1);
    }

    /// Random-looking, never negative, and the same on every run.
    private static String hash(String number)
    {
        return "bitwise_right_shift(from_big_endian_64(xxhash64(to_big_endian_64(%s))), 1)".formatted(number);
    }
}
