package io.serac.plugin.inspect;

import io.serac.plugin.connector.Facet;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.SystemTable;
import io.trino.spi.connector.TableFunctionApplicationResult;
import io.trino.spi.function.table.ConnectorTableFunctionHandle;

import java.util.List;
import java.util.Optional;

public interface InspectFacet
        extends Facet
{
    MetadataTables metadataTables();

    @Override
    default Optional<SystemTable> getSystemTable(ConnectorSession session, SchemaTableName name)
    {
        return redirectTable(session, name).isPresent() ? Optional.empty() : metadataTables().find(session, transaction(), name);
    }

    @Override
    default Optional<TableFunctionApplicationResult<ConnectorTableHandle>> applyTableFunction(ConnectorSession session, ConnectorTableFunctionHandle handle)
    {
        FunctionScan.Use.of(transaction()).planned().set(true);
        return handle instanceof FunctionScan scan ? Optional.of(new TableFunctionApplicationResult<>(scan, List.<ColumnHandle>copyOf(scan.columns()))) : Optional.empty();
    }
}
