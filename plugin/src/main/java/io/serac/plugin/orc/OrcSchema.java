package io.serac.plugin.orc;

import io.serac.plugin.batch.FileFields;
import io.serac.plugin.batch.FileFields.Shape;
import io.serac.reader.FileField;
import io.serac.reader.Projection;
import io.serac.reader.io.DataException;
import io.trino.orc.OrcColumn;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

import static java.util.Objects.requireNonNull;

/// The columns of an ORC file, each with the description by which a table's columns find it.
final class OrcSchema
{
    static final String FIELD_ID = "iceberg.id";

    private final Map<FileField, OrcColumn> columns = new IdentityHashMap<>();
    private final Map<OrcColumn, OrcColumn> parents = new IdentityHashMap<>();
    private final FileField.Struct root;

    OrcSchema(OrcColumn rootColumn)
    {
        if (!(describe(rootColumn, "") instanceof FileField.Struct struct)) {
            throw DataException.damaged("its rows are not structs");
        }
        root = struct;
    }

    FileField.Struct root()
    {
        return root;
    }

    OrcColumn column(Projection stored)
    {
        return requireNonNull(columns.get(FileFields.storedIn(stored)));
    }

    /// The columns from the top level down to the projection's.
    List<OrcColumn> path(Projection stored)
    {
        List<OrcColumn> path = new ArrayList<>();
        for (OrcColumn column = column(stored); parents.containsKey(column); column = parents.get(column)) {
            path.addFirst(column);
        }
        return path;
    }

    private FileField describe(OrcColumn column, String path)
    {
        Shape shape = switch (column.getColumnType().getOrcTypeKind()) {
            case STRUCT -> Shape.STRUCT;
            case LIST -> Shape.LIST;
            case MAP -> Shape.MAP;
            default -> Shape.PRIMITIVE;
        };
        List<FileField> children = new ArrayList<>();
        for (OrcColumn child : column.getNestedColumns()) {
            parents.put(child, column);
            children.add(describe(child, FileFields.path(path, child.getColumnName())));
        }
        String id = column.getAttributes().get(FIELD_ID);
        FileField field = FileFields.describe(shape, column.getColumnName(), id == null ? OptionalInt.empty() : OptionalInt.of(Integer.parseInt(id)), path, column.getColumnId().getId(), children);
        columns.put(field, column);
        return field;
    }
}
