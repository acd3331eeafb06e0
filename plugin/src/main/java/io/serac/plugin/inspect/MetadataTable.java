package io.serac.plugin.inspect;

import io.serac.catalog.CatalogTable;
import io.serac.plugin.connector.TableAccess;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorTableMetadata;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.RecordCursor;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.SystemTable;
import io.trino.spi.metrics.Distribution;
import io.trino.spi.predicate.TupleDomain;

import java.util.Set;

/// Serves a [Listing] to those who may read all of the table that it describes.
///
/// A system table's cursor on the coordinator is the only way to read that Trino hands both the access control and the columns in use.
///
/// @param subject the table's name, or that of the materialized view whose rows it holds
record MetadataTable(ConnectorTableMetadata metadata, SchemaTableName subject, CatalogTable table, Listing<?> listing)
        implements SystemTable
{
    MetadataTable(SchemaTableName name, SchemaTableName subject, CatalogTable table, Listing<?> listing)
    {
        this(new ConnectorTableMetadata(name, listing.columns()), subject, table, listing);
    }

    @Override
    public Distribution getDistribution()
    {
        return Distribution.SINGLE_COORDINATOR;
    }

    @Override
    public ConnectorTableMetadata getTableMetadata()
    {
        return metadata;
    }

    @Override
    public RecordCursor cursor(
            ConnectorTransactionHandle transaction,
            ConnectorSession session,
            TupleDomain<Integer> constraint,
            Set<Integer> requiredColumns,
            ConnectorSplit split,
            ConnectorAccessControl accessControl)
    {
        TableAccess.checkCanReadAll(accessControl, subject, table.metadata().schema());
        return new ListingCursor<>(listing, requiredColumns);
    }
}
