package io.serac.benchmark.query;

import java.util.List;
import java.util.Optional;

import static io.serac.benchmark.query.Workload.read;

/// What is timed. Every query has one right answer, in one order, and all but the last few are valid in DuckDB too.
final class Workloads
{
    private static final String GROUP = "SELECT country, count(*), sum(amount) FROM {table} GROUP BY country ORDER BY country";
    private static final String FILTER = "SELECT count(*), sum(amount), max(url) FROM {table} WHERE status >= 500";
    private static final String LIKE = "SELECT count(*), sum(amount) FROM {table} WHERE url LIKE '%/item/777%'";
    private static final String LOOKUP = "SELECT id, country, amount, url FROM {table} WHERE user_id = 4242 ORDER BY id";
    private static final String TOP = "SELECT id, latency, url, trace FROM {table} ORDER BY latency DESC NULLS LAST, id LIMIT 10";
    private static final String EMPTY_TARGET = "CREATE TABLE target AS TABLE source WITH NO DATA";

    static final List<Workload> ALL = List.of(
            read("trino-files", "group by", Dataset.EVENTS, GROUP),
            read("trino-files", "filter", Dataset.EVENTS, FILTER),
            read("trino-files", "LIKE", Dataset.EVENTS, LIKE),
            read("trino-files", "top 10", Dataset.EVENTS, TOP),
            read("spark-files", "group by", Dataset.SPARK_EVENTS, GROUP),
            read("spark-files", "filter", Dataset.SPARK_EVENTS, FILTER),
            read("spark-files", "look up a key", Dataset.SPARK_EVENTS, LOOKUP),
            read("spark-files", "every column", Dataset.SPARK_EVENTS,
                    "SELECT sum(id), sum(day(seen)), sum(user_id), sum(length(country)), sum(status), sum(amount), sum(latency), sum(length(url)), sum(length(trace)) FROM {table}"),
            read("snappy", "LIKE", Dataset.SNAPPY, LIKE),
            read("decimals", "filter and sum", Dataset.DECIMALS, "SELECT sum(small), sum(medium), sum(large) FROM {table} WHERE large < 1000000000"),
            read("nested", "struct field", Dataset.NESTED, "SELECT request.country, count(*) FROM {table} WHERE request.status >= 500 GROUP BY 1 ORDER BY 1"),
            read("nested", "array and map", Dataset.NESTED, "SELECT count(*), sum(labels['shard']) FROM {table} WHERE contains(tags, 3)"),
            read("long-strings", "search", Dataset.LONG_STRINGS, "SELECT count(*), sum(id) FROM {table} WHERE body LIKE '%/item/7777 %'"),
            read("wide", "3 of 1,000 columns", Dataset.WIDE, "SELECT sum(c10), sum(c500) FROM {table} WHERE c990 < 100"),
            read("wide", "one whole row", Dataset.WIDE, "SELECT * FROM {table} WHERE c0 = 77"),
            read("tiny", "look up a key", Dataset.TINY, "SELECT events FROM {table} WHERE country = 'DE'"),
            read("small-files", "group by", Dataset.SMALL_FILES, GROUP),
            read("small-files", "one partition", Dataset.SMALL_FILES, "SELECT count(*), sum(amount) FROM {table} WHERE shard = 1"),
            read("deletes", "by position", Dataset.POSITION_DELETES, GROUP),
            read("deletes", "by vector", Dataset.DELETION_VECTORS, GROUP),
            read("deletes", "by equality", Dataset.EQUALITY_DELETES, GROUP),
            read("s3", "group by", Dataset.REMOTE, GROUP),
            read("s3", "look up a key", Dataset.REMOTE, LOOKUP),
            read("metadata", "$files", Dataset.SMALL_FILES, "SELECT count(*), sum(file_size_in_bytes) FROM \"{table}$files\""),
            read("metadata", "$partitions", Dataset.SMALL_FILES, "SELECT partition.shard, record_count, file_count FROM \"{table}$partitions\" ORDER BY 1"),
            read("listing", "columns of 1,000 tables", Dataset.MANY_TABLES,
                    "SELECT count(*), count(DISTINCT table_name), sum(length(column_name)) FROM information_schema.columns WHERE table_schema = '{table}'"),
            write("create as select", "CREATE TABLE target AS TABLE source"),
            write("50 partitions", "CREATE TABLE target WITH (partitioning = ARRAY['bucket(user_id, 50)']) AS TABLE source"),
            write("insert one row", "INSERT INTO target (id, country) VALUES (1, 'IS')", EMPTY_TARGET),
            write("merge",
                    """
                    MERGE INTO target USING (SELECT id * 2 AS id, amount FROM source WHERE user_id % 10 = 0) AS changes ON target.id = changes.id
                    WHEN MATCHED THEN UPDATE SET amount = changes.amount
                    WHEN NOT MATCHED THEN INSERT (id, amount) VALUES (changes.id, changes.amount)
                    """,
                    "CREATE TABLE target AS TABLE source"));

    private Workloads() {}

    private static Workload write(String name, String sql, String... preparation)
    {
        String check = "SELECT count(*), sum(id), sum(amount), to_hex(checksum(url)) FROM target";
        return new Workload("writes", name, Dataset.SOURCE, sql, Optional.of(new Workload.Write(List.of(preparation), check)));
    }
}
