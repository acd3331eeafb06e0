package io.serac.benchmark.query;

import java.io.IOException;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

import static java.util.stream.Collectors.joining;

enum Engine
{
    BUNDLED,
    SERAC,
    DUCKDB;

    static List<Engine> able(Workload workload)
    {
        return workload.isPlainScan() ? List.of(values()) : List.of(BUNDLED, SERAC);
    }

    /// A session with empty caches, in which the dataset's table can be queried.
    Session open(Lakehouse lakehouse, Dataset dataset)
            throws SQLException, IOException
    {
        return switch (this) {
            case BUNDLED -> lakehouse.open("iceberg", Map.of());
            case SERAC -> lakehouse.open("serac", Map.of());
            case DUCKDB -> {
                Session session = new Session(DriverManager.getConnection("jdbc:duckdb:"), List.of());
                session.run("SET autoinstall_known_extensions = false; SET parquet_metadata_cache = true");
                String files = lakehouse.library().dataFiles(dataset.table()).stream().map(Session::quote).collect(joining(", "));
                session.run("CREATE VIEW %s AS FROM read_parquet([%s], hive_partitioning = false)".formatted(dataset.table(), files));
                yield session;
            }
        };
    }
}
