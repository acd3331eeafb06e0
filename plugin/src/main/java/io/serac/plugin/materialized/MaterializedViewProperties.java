package io.serac.plugin.materialized;

import com.google.common.collect.ImmutableList;
import com.google.inject.Inject;
import io.serac.plugin.connector.Extensions;
import io.serac.plugin.ddl.property.SqlProperties;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.session.PropertyMetadata;

import java.util.List;

import static io.trino.spi.session.PropertyMetadata.booleanProperty;
import static io.trino.spi.session.PropertyMetadata.stringProperty;

record MaterializedViewProperties(MaterializedViewConfig config, SqlProperties tables)
        implements Extensions.Properties
{
    static final String STORAGE_SCHEMA = "storage_schema";

    private static final String INCREMENTAL_REFRESH = "incremental_refresh_enabled";

    @Inject
    MaterializedViewProperties {}

    @Override
    public List<PropertyMetadata<?>> session()
    {
        return List.of(booleanProperty(INCREMENTAL_REFRESH, "Refresh a materialized view from the appended rows alone, where that gives the same result", config.isIncrementalRefreshEnabled(), false));
    }

    @Override
    public List<PropertyMetadata<?>> materializedView()
    {
        return ImmutableList.<PropertyMetadata<?>>builder()
                .add(stringProperty(STORAGE_SCHEMA, "Schema of the table that holds the rows", config.getStorageSchema(), false))
                .addAll(tables.table())
                .build();
    }

    static boolean incrementalRefresh(ConnectorSession session)
    {
        return session.getProperty(INCREMENTAL_REFRESH, Boolean.class);
    }
}
