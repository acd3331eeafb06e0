package io.serac.benchmark.query;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Table;

import java.io.IOException;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;

import static java.util.Objects.requireNonNull;

/// The sessions whose caches stay warm from round to round: a connector's for each catalog, and DuckDB's for each table.
final class Sessions
        implements AutoCloseable
{
    private final Lakehouse lakehouse;
    private final Table<Engine, Catalog, Session> connectors = HashBasedTable.create();
    private final Map<Dataset, Session> duckDbs = new HashMap<>();

    Sessions(Lakehouse lakehouse)
    {
        this.lakehouse = lakehouse;
    }

    Lakehouse lakehouse()
    {
        return lakehouse;
    }

    Session warm(Engine engine, Workload workload)
            throws SQLException, IOException
    {
        return engine == Engine.DUCKDB ? kept(duckDbs, workload.dataset(), engine, workload) : kept(connectors.row(engine), workload.catalog(), engine, workload);
    }

    /// The connectors' catalogs go with their server.
    @Override
    public void close()
            throws SQLException
    {
        for (Session session : duckDbs.values()) {
            session.close();
        }
    }

    private <K> Session kept(Map<K, Session> sessions, K key, Engine engine, Workload workload)
            throws SQLException, IOException
    {
        if (!sessions.containsKey(key)) {
            sessions.put(key, engine.open(lakehouse, workload));
        }
        return requireNonNull(sessions.get(key));
    }
}
