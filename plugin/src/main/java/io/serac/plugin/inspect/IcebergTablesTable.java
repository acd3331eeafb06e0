package io.serac.plugin.inspect;

import com.google.inject.Inject;
import io.airlift.slice.Slice;
import io.serac.catalog.SeracCatalog;
import io.serac.plugin.inspect.Listing.Field;
import io.trino.spi.classloader.ThreadContextClassLoader;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorTableMetadata;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.RecordCursor;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.SystemTable;
import io.trino.spi.metrics.Distribution;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

import static io.trino.spi.type.VarcharType.VARCHAR;

/// `system.iceberg_tables`: the catalog's Iceberg tables, without views and tables of other formats.
record IcebergTablesTable(SeracCatalog catalog)
        implements SystemTable
{
    private static final List<Field<SchemaTableName>> FIELDS = List.of(
            Field.text("table_schema", SchemaTableName::getSchemaName),
            Field.text("table_name", SchemaTableName::getTableName));
    private static final ConnectorTableMetadata METADATA = new ConnectorTableMetadata(
            new SchemaTableName("system", "iceberg_tables"),
            new Listing<>(FIELDS, _ -> Stream.empty()).columns());

    @Inject
    IcebergTablesTable {}

    @Override
    public Distribution getDistribution()
    {
        return Distribution.SINGLE_COORDINATOR;
    }

    @Override
    public ConnectorTableMetadata getTableMetadata()
    {
        return METADATA;
    }

    @Override
    @SuppressWarnings("NullAway") // The access control takes a null context, and no other
    public RecordCursor cursor(
            ConnectorTransactionHandle transaction,
            ConnectorSession session,
            TupleDomain<Integer> constraint,
            Set<Integer> requiredColumns,
            ConnectorSplit split,
            ConnectorAccessControl accessControl)
    {
        Domain schemas = constraint.getDomain(0, VARCHAR);
        Optional<String> schema = schemas.isSingleValue() ? Optional.of(((Slice) schemas.getSingleValue()).toStringUtf8()) : Optional.empty();
        try (ThreadContextClassLoader _ = new ThreadContextClassLoader(getClass().getClassLoader())) {
            Set<SchemaTableName> visible = accessControl.filterTables(null, Set.copyOf(catalog.listTables(session, schema)));
            return new ListingCursor<>(new Listing<>(FIELDS, _ -> visible.stream()), requiredColumns);
        }
    }
}
