package io.serac.benchmark.query;

import java.util.List;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;

import static io.serac.benchmark.query.Step.change;
import static io.serac.benchmark.query.Step.read;
import static io.serac.benchmark.query.Workload.Client.CLI;
import static io.serac.benchmark.query.Workload.Client.JDBC;
import static io.serac.benchmark.query.Workload.Client.LAUNCHER;

/// What is timed. Every query has one right answer, in one order, and those on plain Parquet files are valid in DuckDB too.
final class Workloads
{
    private static final List<Dataset> FEW_AND_MANY_ROWS = List.of(Dataset.FEW, Dataset.SOURCE);
    private static final List<Dataset> FEW_AND_MANY_FILES = List.of(Dataset.FEW, Dataset.BUSY);
    private static final List<Dataset> FEW_AND_MANY_SNAPSHOTS = List.of(Dataset.FEW, Dataset.HISTORY);

    private static final Step GROUP = read("group by", "SELECT country, count(*), sum(amount) FROM {table} GROUP BY country ORDER BY country").alsoCold();
    private static final Step FILTER = read("filter", "SELECT count(*), sum(amount), max(url) FROM {table} WHERE status >= 500");
    private static final Step LIKE = read("LIKE", "SELECT count(*), sum(amount) FROM {table} WHERE url LIKE '%/item/777%'");
    private static final Step LOOKUP = read("look up a key", "SELECT id, country, amount, url FROM {table} WHERE user_id = 4242 ORDER BY id").alsoCold();
    private static final Step TINY_LOOKUP = read("look up a key", "SELECT events FROM {table} WHERE country = 'DE'");
    private static final Step EVERY_COLUMN = read("every column",
            "SELECT sum(id), sum(day(seen)), sum(user_id), sum(length(country)), sum(status), sum(amount), sum(latency), sum(length(url)), sum(length(trace)) FROM {table}");
    private static final Step STRUCT_FIELD = read("struct field", "SELECT request.country, count(*) FROM {table} WHERE request.status >= 500 GROUP BY 1 ORDER BY 1");
    private static final Step ARRAY_AND_MAP = read("array and map", "SELECT count(*), sum(labels['shard']) FROM {table} WHERE contains(tags, 3)");

    private static final String ROWS = "SELECT count(*), sum(id), sum(amount), to_hex(checksum(url)) FROM {table}";
    private static final String TARGET_ROWS = ROWS.replace("{table}", "target");
    private static final String COLUMNS = "SELECT column_name, data_type, comment FROM information_schema.columns WHERE table_schema = 'db' AND table_name = '{table}' ORDER BY ordinal_position";
    private static final String SNAPSHOTS = "SELECT count(*) FROM \"{table}$snapshots\"";
    private static final String TABLES = "SELECT table_name FROM information_schema.tables WHERE table_schema = 'db' AND table_name IN ('{table}', 'target') ORDER BY 1";
    // The first columns of the tables whose files are imported, so that the field ids in those files agree
    private static final String EVENT_COLUMNS = "(id bigint, country varchar, amount decimal(12, 2), url varchar)";

    private static final Step INSERT_ROW = change("insert one row", "INSERT INTO {table} (id, country) VALUES (1, 'IS')", ROWS);
    private static final Step UPDATE = change("update", "UPDATE {table} SET amount = amount / 2 WHERE user_id % 10 = 0", ROWS);
    private static final Step DELETE = change("delete", "DELETE FROM {table} WHERE user_id % 10 = 0", ROWS);
    private static final Step ADD_COLUMN = change("add column", "ALTER TABLE {table} ADD COLUMN note varchar", COLUMNS);
    private static final Step OPTIMIZE = execute("optimize", "", ROWS);
    private static final Step REMOVE_ORPHANS = execute("remove_orphan_files", "retention_threshold => '0s'", ROWS);
    private static final Step CHANGES = read("table_changes", "SELECT _change_type, count(*), sum(amount) FROM TABLE(system.table_changes('db', '{table}', 2, {head})) GROUP BY 1").alsoCold();
    private static final Step EXPIRE = execute("expire_snapshots", "retention_threshold => '0s'", SNAPSHOTS);

    static final List<Workload> ALL = Stream.of(scans(), formats(), writes(), definitions(), procedures(), metadata(), catalogs(), clients())
            .flatMap(Function.identity())
            .flatMap(Function.identity())
            .toList();

    private Workloads() {}

    /// Makes the tables of a catalog that starts empty.
    static List<String> furnishing(long crowd)
    {
        return Stream.concat(
                Stream.of(
                        "CREATE SCHEMA served",
                        "CREATE SCHEMA crowded",
                        "CREATE TABLE served.tiny WITH (partitioning = ARRAY['id']) AS SELECT * FROM UNNEST(sequence(1, 10)) AS numbers(id)"),
                LongStream.range(0, crowd).mapToObj(table -> "CREATE TABLE crowded.table%s %s".formatted(table, EVENT_COLUMNS))).toList();
    }

    private static Stream<Stream<Workload>> scans()
    {
        return Stream.of(
                on("trino-files", Dataset.EVENTS, GROUP, FILTER, LIKE, read("top 10", "SELECT id, latency, url, trace FROM {table} ORDER BY latency DESC NULLS LAST, id LIMIT 10"),
                        read("first 10", "SELECT count(url), count(trace), count(seen) FROM (SELECT * FROM {table} LIMIT 10)"),
                        read("join", "SELECT count(*), max(a.url) FROM {table} AS a JOIN {table} AS b ON a.id = b.user_id WHERE b.status = 404")),
                on("spark-files", Dataset.SPARK_EVENTS, GROUP, FILTER, LOOKUP, EVERY_COLUMN),
                on("snappy", Dataset.SNAPPY, LIKE),
                on("decimals", Dataset.DECIMALS, read("filter and sum", "SELECT sum(small), sum(medium), sum(large) FROM {table} WHERE large < 1000000000")),
                on("nested", Dataset.NESTED, STRUCT_FIELD, ARRAY_AND_MAP,
                        change("write", copySql("", "SELECT * FROM {table} WHERE id < 300000"), "SELECT to_hex(checksum((id, request, tags, labels))) FROM target")),
                on("variant", Dataset.VARIANTS,
                        read("a field", "SELECT max(CAST(payload['url'] AS varchar)) FROM {table}"),
                        change("write", copySql(", format_version = 3", "TABLE {table}"), "SELECT count(*), max(CAST(payload['url'] AS varchar)) FROM target")),
                on("long-strings", Dataset.LONG_STRINGS, read("search", "SELECT count(*), sum(id) FROM {table} WHERE body LIKE '%/item/7777 %'")),
                on("wide", Dataset.WIDE,
                        read("3 of 1,000 columns", "SELECT sum(c10), sum(c500) FROM {table} WHERE c990 < 100").alsoCold(),
                        read("one whole row", "SELECT * FROM {table} WHERE c0 = 77"),
                        change("insert one row", "INSERT INTO {table} (c0, c999) VALUES (-1, 5)", "SELECT count(*), sum(c0), sum(c999) FROM {table}"),
                        change("write", copySql("", "SELECT * FROM {table} WHERE c0 < 5000"), "SELECT count(*), sum(c0), sum(c999) FROM target")),
                on("tiny", Dataset.TINY, TINY_LOOKUP),
                on("small-files", Dataset.SMALL_FILES, GROUP, read("one partition", "SELECT count(*), sum(amount) FROM {table} WHERE shard = 1")),
                on("deletes", List.of(Dataset.POSITION_DELETES, Dataset.DELETION_VECTORS, Dataset.EQUALITY_DELETES), GROUP),
                on("s3", List.of(Dataset.REMOTE, Dataset.REMOTE_LARGE), GROUP, LOOKUP),
                on("s3", List.of(Dataset.REMOTE_FEW), GROUP, INSERT_ROW, DELETE, OPTIMIZE, EXPIRE, REMOVE_ORPHANS, CHANGES));
    }

    private static Stream<Stream<Workload>> formats()
    {
        return Stream.of("orc", "avro").flatMap(format -> Stream.of(
                on(format, Dataset.inFormat(format, Dataset.SOURCE), GROUP, FILTER, EVERY_COLUMN, DELETE),
                on(format, Dataset.inFormat(format, Dataset.NESTED), STRUCT_FIELD, ARRAY_AND_MAP),
                on(format, Dataset.inFormat(format, Dataset.TINY), TINY_LOOKUP),
                on(format, FEW_AND_MANY_ROWS, copy("write", ", format = '%s'".formatted(format)))));
    }

    private static Stream<Stream<Workload>> writes()
    {
        Step merge = change(
                "merge",
                """
                MERGE INTO {table} AS old USING (SELECT id * 2 AS id, amount FROM {table} WHERE user_id % 10 = 0) AS changes ON old.id = changes.id
                WHEN MATCHED THEN UPDATE SET amount = changes.amount
                WHEN NOT MATCHED THEN INSERT (id, amount) VALUES (changes.id, changes.amount)
                """,
                ROWS);
        return Stream.of(
                on("writes", FEW_AND_MANY_ROWS, copy("create as select", ""), copy("50 partitions", ", partitioning = ARRAY['bucket(user_id, 50)']"),
                        copy("sorted", ", sorted_by = ARRAY['url']"), INSERT_ROW),
                on("changes", FEW_AND_MANY_ROWS, UPDATE, DELETE, merge),
                on("changes", List.of(Dataset.BUSY), change("delete a partition", "DELETE FROM {table} WHERE shard = 1", ROWS), change("truncate", "TRUNCATE TABLE {table}", ROWS)),
                on("analyze", FEW_AND_MANY_ROWS,
                        change("analyze", "ANALYZE {table}", ROWS),
                        execute("drop_extended_stats", "", ROWS)));
    }

    private static Stream<Stream<Workload>> definitions()
    {
        String view = "SELECT count(*), sum(id) FROM served.shown";
        String materialize = "CREATE MATERIALIZED VIEW served.shown AS TABLE served.tiny";
        String refresh = "REFRESH MATERIALIZED VIEW served.shown";
        String drop = "DROP MATERIALIZED VIEW served.shown";
        return Stream.of(
                on("ddl", Dataset.FEW,
                        change("create table", "CREATE TABLE target %s WITH (location = '{location}/target')".formatted(EVENT_COLUMNS), TABLES),
                        change("create view", "CREATE VIEW shown AS TABLE {table}", ROWS.replace("{table}", "shown")).after("DROP VIEW shown"),
                        change("rename table", "ALTER TABLE {table} RENAME TO target", TABLES),
                        change("rename column", "ALTER TABLE {table} RENAME COLUMN url TO address", COLUMNS),
                        change("change type", "ALTER TABLE {table} ALTER COLUMN status SET DATA TYPE bigint", COLUMNS),
                        change("comment", "COMMENT ON COLUMN {table}.url IS 'The page'", COLUMNS),
                        change("create branch", "CREATE BRANCH work IN TABLE {table}", ROWS).alone()),
                on("ddl", FEW_AND_MANY_FILES,
                        ADD_COLUMN,
                        change("drop column", "ALTER TABLE {table} DROP COLUMN trace", COLUMNS),
                        change("repartition", "ALTER TABLE {table} SET PROPERTIES partitioning = ARRAY['day(seen)']", ROWS),
                        change("drop table", "DROP TABLE {table}", TABLES),
                        read("describe", "DESCRIBE {table}")),
                on("views", Dataset.TINY,
                        change("read a view", view, view).before("CREATE VIEW served.shown AS TABLE served.tiny").after("DROP VIEW served.shown"),
                        change("create a materialized view", materialize, view).after(drop),
                        change("refresh it", refresh, view).before(materialize).after(drop),
                        change("read it", view, view).before(materialize, refresh).after(drop))
                        .map(workload -> workload.in(Catalog.HIVE)));
    }

    private static Stream<Stream<Workload>> procedures()
    {
        String hiveTable = "CREATE TABLE legacy.served.old %s WITH (format = 'PARQUET', external_location = '{location}/data')".formatted(EVENT_COLUMNS);
        String emptyTable = "CREATE TABLE served.target %s WITH (location = '{location}/target')".formatted(EVENT_COLUMNS);
        String archive = "ALTER TABLE served.tiny EXECUTE archive_files('GLACIER')";
        String restore = "ALTER TABLE served.tiny EXECUTE restore_files";
        String archived = "SELECT count(*) FROM TABLE(system.check_archive_status('served', 'tiny'))";
        return Stream.of(
                on("procedures", FEW_AND_MANY_FILES,
                        OPTIMIZE,
                        execute("optimize_manifests", "", ROWS),
                        EXPIRE,
                        REMOVE_ORPHANS,
                        execute("rollback_to_snapshot", "7", ROWS),
                        change("add_files", "ALTER TABLE target EXECUTE add_files('{location}/data', 'PARQUET', 'TRUE')", TARGET_ROWS).before(emptyTable.replace("served.", "")),
                        change("register_table", "CALL system.register_table('db', 'target', '{location}')", TARGET_ROWS).before("CALL system.unregister_table('db', '{table}')"),
                        change("unregister_table", "CALL system.unregister_table('db', '{table}')", TABLES),
                        CHANGES),
                on("procedures", FEW_AND_MANY_FILES,
                        change("migrate", "CALL system.migrate('served', 'old', 'true')", ROWS.replace("{table}", "served.old"))
                                .before(hiveTable)
                                .after("CALL system.unregister_table('served', 'old')"),
                        change("add_files_from_table", "ALTER TABLE served.target EXECUTE add_files_from_table(schema_name => 'served', table_name => 'old', recursive_directory => 'TRUE')", ROWS.replace("{table}", "served.target"))
                                .before(hiveTable, emptyTable)
                                .after("CALL system.unregister_table('served', 'target')", "DROP TABLE legacy.served.old"))
                        .map(workload -> workload.in(Catalog.HIVE)),
                on("own-procedures", FEW_AND_MANY_FILES, Stream.of(
                                change("optimize by z-order", "ALTER TABLE {table} EXECUTE optimize(sort_order => 'zorder(user_id, amount)')", ROWS),
                                execute("ttl", "expire_after_days => 1", ROWS),
                                change("purge_table", "CALL system.purge_table('db', '{table}')", TABLES),
                                read("ancestors_of", "SELECT count(*) FROM TABLE(system.ancestors_of('db', '{table}'))"))
                        .map(Step::alone).toArray(Step[]::new)),
                on("own-procedures", Dataset.BUSY, Stream.of(
                                execute("rollback_to_timestamp", "TIMESTAMP '2025-01-01 00:07:00 UTC'", ROWS),
                                execute("create_tag", "'first'", ROWS),
                                execute("drop_tag", "'first'", ROWS).before("ALTER TABLE {table} EXECUTE create_tag('first')"),
                                execute("add_partition_field", "'day(seen)'", ROWS),
                                execute("drop_partition_field", "'shard'", ROWS),
                                execute("replace_partition_field", "'shard', 'day(seen)'", ROWS),
                                execute("move_column", "'url'", COLUMNS),
                                execute("unset_properties", "ARRAY['write.format.default']", ROWS))
                        .map(Step::alone).toArray(Step[]::new)),
                on("own-procedures", Dataset.TINY,
                        change("archive_files", archive, archived).after(restore, restore),
                        change("restore_files", restore, archived).before(archive).after(restore),
                        read("check_archive_status", archived))
                        .map(workload -> workload.in(Catalog.HADOOP_ON_S3)));
    }

    private static Stream<Stream<Workload>> metadata()
    {
        String files = "count(*), sum(file_size_in_bytes), to_hex(checksum(file_path))";
        String entries = "count(*), sum(status), sum(data_file.record_count)";
        return Stream.of(
                on("metadata", FEW_AND_MANY_FILES,
                        listing("files", files + ", to_hex(checksum(lower_bounds))").alsoCold(),
                        listing("partitions", "count(*), sum(record_count), to_hex(checksum(data))"),
                        listing("entries", entries),
                        listing("all_entries", entries),
                        listing("manifests", "count(*), sum(length)"),
                        listing("all_manifests", "count(*), sum(length)").alsoCold()),
                on("metadata", FEW_AND_MANY_SNAPSHOTS,
                        listing("snapshots", "count(*), max(committed_at), to_hex(checksum(summary))"),
                        listing("history", "count(*), count_if(is_current_ancestor)"),
                        listing("metadata_log_entries", "count(*), max(file)"),
                        listing("refs", "name, snapshot_id"),
                        listing("properties", "max(value) FILTER (WHERE key = 'write.format.default')")),
                on("metadata", List.of(Dataset.BUSY), Stream.concat(
                                Stream.of("data_files", "delete_files", "all_files", "all_data_files", "all_delete_files").map(name -> listing(name, files)),
                                Stream.of(listing("specs", "spec_id, file_count")))
                        .map(Step::alone).toArray(Step[]::new)),
                on("history", FEW_AND_MANY_SNAPSHOTS,
                        read("as of a version", "SELECT count(*), sum(amount) FROM {table} FOR VERSION AS OF BIGINT '7'").alsoCold(),
                        read("as of a time", "SELECT count(*), sum(amount) FROM {table} FOR TIMESTAMP AS OF TIMESTAMP '2025-01-04 00:00:00 UTC'")),
                on("history", List.of(Dataset.HISTORY), GROUP),
                // A table that is put back has a version which its last commit had pushed out of the caches
                on("history", List.of(Dataset.HISTORY), Stream.of(INSERT_ROW, DELETE, ADD_COLUMN, execute("rollback_to_snapshot", "7", ROWS), EXPIRE)
                        .map(step -> step.before("TABLE {table} LIMIT 0")).toArray(Step[]::new)),
                on("listing", Dataset.MANY_TABLES,
                        read("names of 1,000 tables", "SELECT count(*) FROM information_schema.tables WHERE table_schema = '{table}'"),
                        read("columns of 1,000 tables", "SELECT count(*), count(DISTINCT table_name), sum(length(column_name)) FROM information_schema.columns WHERE table_schema = '{table}'").alsoCold()));
    }

    private static Stream<Stream<Workload>> catalogs()
    {
        String create = "CREATE TABLE served.target AS TABLE served.tiny";
        String check = "SELECT count(*), sum(id) FROM served.target";
        return Stream.concat(
                Stream.of(Catalog.POSTGRESQL, Catalog.REST, Catalog.HIVE, Catalog.GLUE, Catalog.NESSIE, Catalog.HADOOP).map(catalog -> on("catalogs", Dataset.TINY,
                        read("look up a key", "SELECT id FROM served.tiny WHERE id = 3"),
                        read("columns of 30 tables", "SELECT count(*) FROM information_schema.columns WHERE table_schema = 'crowded'"),
                        change("create as select", create, check).after("DROP TABLE served.target"),
                        change("insert one row", "INSERT INTO served.target VALUES 0", check).before(create).after("DROP TABLE served.target"))
                        .map(workload -> workload.in(catalog))),
                Stream.of(on("catalogs", List.of(Dataset.HISTORY), GROUP).map(workload -> workload.in(Catalog.REST))));
    }

    private static Stream<Stream<Workload>> clients()
    {
        return Stream.of(
                on("cli", List.of(Dataset.FEW, Dataset.EVENTS), FILTER).map(workload -> workload.from(CLI)),
                on("launcher", Dataset.TINY, read("start, query and stop", "SHOW SCHEMAS").alone()).map(workload -> workload.from(LAUNCHER)));
    }

    private static Step execute(String procedure, String arguments, String check)
    {
        return change(procedure, "ALTER TABLE {table} EXECUTE %s(%s)".formatted(procedure, arguments), check);
    }

    private static Step listing(String name, String selection)
    {
        return read("$" + name, "SELECT %s FROM \"{table}$%s\"".formatted(selection, name));
    }

    private static Step copy(String name, String moreProperties)
    {
        return change(name, copySql(moreProperties, "TABLE {table}"), TARGET_ROWS);
    }

    /// Inside the source's folder, the copy goes when the source is restored.
    private static String copySql(String moreProperties, String query)
    {
        return "CREATE TABLE target WITH (location = '{location}/target'%s) AS %s".formatted(moreProperties, query);
    }

    private static Stream<Workload> on(String group, Dataset dataset, Step... steps)
    {
        return Stream.of(steps).map(step -> new Workload(group, step.name(), step, dataset, Catalog.SQLITE, JDBC));
    }

    /// Adds each table's name to the steps'.
    private static Stream<Workload> on(String group, List<Dataset> datasets, Step... steps)
    {
        return Stream.of(steps).flatMap(step -> datasets.stream()
                .map(dataset -> new Workload(group, "%s (%s)".formatted(step.name(), dataset.table()), step, dataset, Catalog.SQLITE, JDBC)));
    }
}
