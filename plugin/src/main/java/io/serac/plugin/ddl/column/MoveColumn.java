package io.serac.plugin.ddl.column;

import com.google.inject.Inject;
import io.serac.plugin.execute.Invocation;
import io.serac.plugin.execute.TableProcedure;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.session.PropertyMetadata;

import java.util.List;
import java.util.Map;

import static io.trino.spi.session.PropertyMetadata.stringProperty;

/// `move_column(name, [after])`
public record MoveColumn(SchemaChanges changes)
        implements TableProcedure.Local
{
    @Inject
    public MoveColumn {}

    @Override
    public List<PropertyMetadata<?>> arguments()
    {
        return List.of(
                stringProperty("name", "Column, or dotted path of a field", null, false),
                stringProperty("after", "Column that it is to follow; without one it goes first", null, false));
    }

    @Override
    public void checkAccess(ConnectorAccessControl accessControl, Invocation invocation)
    {
        accessControl.checkCanAlterColumn(null, invocation.table().name());
    }

    @Override
    public Map<String, Long> run(Invocation invocation)
    {
        changes.move(invocation.table(), invocation.required("name", String.class), invocation.optional("after", String.class));
        return Map.of();
    }
}
