package io.serac.plugin.ddl;

import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;

/// Drops a materialized view with its storage table, for `DROP SCHEMA ... CASCADE`.
public interface MaterializedViewDropper
{
    void drop(ConnectorSession session, SchemaTableName name);
}
