package io.serac.benchmark.query;

import java.io.IOException;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;

import static java.util.stream.Collectors.joining;

enum Engine
{
    BUNDLED,
    SERAC,
    DUCKDB;

    /// A session with empty caches, in which the workload's table can be queried.
    Session open(Lakehouse lakehouse, Workload workload)
            throws SQLException, IOException
    {
        return switch (this) {
            case BUNDLED -> lakehouse.open("iceberg", lakehouse.settings(workload.catalog()));
            case SERAC -> lakehouse.open("serac", lakehouse.settings(workload.catalog()));
            case DUCKDB -> {
                String table = workload.dataset().table();
                Session session = new Session(DriverManager.getConnection("jdbc:duckdb:"), List.of());
                session.run("SET autoinstall_known_extensions = false; SET parquet_metadata_cache = true");
                String files = lakehouse.library().dataFiles(table).stream().map(Session::quote).collect(joining(", "));
                session.run("CREATE VIEW %s AS FROM read_parquet([%s], hive_partitioning = false)".formatted(table, files));
                yield session;
            }
        };
    }
}
