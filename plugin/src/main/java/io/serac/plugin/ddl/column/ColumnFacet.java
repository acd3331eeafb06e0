package io.serac.plugin.ddl.column;

import io.serac.planner.schema.Column;
import io.serac.plugin.table.TableFacet;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ColumnPosition;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.type.Type;

import java.util.List;
import java.util.Optional;

import static java.util.Locale.ENGLISH;
import static java.util.Objects.requireNonNull;

public interface ColumnFacet
        extends TableFacet
{
    SchemaChanges schemaChanges();

    @Override
    default void addColumn(ConnectorSession session, ConnectorTableHandle handle, ColumnMetadata column, ColumnPosition position)
    {
        schemaChanges().addColumn(session, table(session, handle), column, position);
    }

    @Override
    default void addField(ConnectorSession session, ConnectorTableHandle handle, List<String> parentPath, String name, Type type, boolean ignoreExisting)
    {
        schemaChanges().addField(table(session, handle), parentPath, name, type, ignoreExisting);
    }

    @Override
    default void dropColumn(ConnectorSession session, ConnectorTableHandle handle, ColumnHandle column)
    {
        dropField(session, handle, column, List.of());
    }

    @Override
    default void dropField(ConnectorSession session, ConnectorTableHandle handle, ColumnHandle column, List<String> path)
    {
        schemaChanges().drop(table(session, handle), (Column) column, path);
    }

    @Override
    default void renameColumn(ConnectorSession session, ConnectorTableHandle handle, ColumnHandle column, String newName)
    {
        schemaChanges().rename(table(session, handle), (Column) column, List.of(), newName);
    }

    @Override
    default void renameField(ConnectorSession session, ConnectorTableHandle handle, List<String> path, String newName)
    {
        schemaChanges().rename(table(session, handle), topColumn(session, handle, path), path.subList(1, path.size()), newName);
    }

    @Override
    default void setColumnType(ConnectorSession session, ConnectorTableHandle handle, ColumnHandle column, Type type)
    {
        schemaChanges().setType(table(session, handle), (Column) column, List.of(), type);
    }

    @Override
    default void setFieldType(ConnectorSession session, ConnectorTableHandle handle, List<String> path, Type type)
    {
        schemaChanges().setType(table(session, handle), topColumn(session, handle, path), path.subList(1, path.size()), type);
    }

    @Override
    default void setColumnComment(ConnectorSession session, ConnectorTableHandle handle, ColumnHandle column, Optional<String> comment)
    {
        schemaChanges().setComment(table(session, handle), (Column) column, comment);
    }

    @Override
    default void dropNotNullConstraint(ConnectorSession session, ConnectorTableHandle handle, ColumnHandle column)
    {
        schemaChanges().dropNotNull(table(session, handle), (Column) column);
    }

    @Override
    default void setDefaultValue(ConnectorSession session, ConnectorTableHandle handle, ColumnHandle column, String sql)
    {
        schemaChanges().setDefault(session, table(session, handle), (Column) column, Optional.of(sql));
    }

    @Override
    default void dropDefaultValue(ConnectorSession session, ConnectorTableHandle handle, ColumnHandle column)
    {
        schemaChanges().setDefault(session, table(session, handle), (Column) column, Optional.empty());
    }

    private Column topColumn(ConnectorSession session, ConnectorTableHandle handle, List<String> path)
    {
        return (Column) requireNonNull(getColumnHandles(session, handle).get(path.getFirst().toLowerCase(ENGLISH)));
    }
}
