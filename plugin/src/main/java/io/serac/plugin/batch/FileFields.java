package io.serac.plugin.batch;

import io.serac.reader.FileField;
import io.serac.reader.LogicalType;
import io.serac.reader.PhysicalType;
import io.serac.reader.Projection;
import io.serac.reader.io.DataException;
import org.jspecify.annotations.Nullable;

import java.util.List;
import java.util.OptionalInt;

/// Describes the fields of formats other than Parquet. Only names, ids and nesting mean anything: the format keeps the types.
public final class FileFields
{
    private static final FileField.Levels NO_LEVELS = new FileField.Levels(0, 0, 0);

    public enum Shape
    {
        PRIMITIVE, STRUCT, LIST, MAP
    }

    private FileFields() {}

    /// @param number tells the field from all others in the file
    public static FileField describe(Shape shape, String name, OptionalInt id, String path, int number, List<FileField> children)
    {
        return switch (shape) {
            case PRIMITIVE -> new FileField.Primitive(name, id, path, NO_LEVELS, PhysicalType.BYTE_ARRAY, 0, LogicalType.Simple.NONE, number);
            case STRUCT -> new FileField.Struct(name, id, path, NO_LEVELS, children);
            case LIST -> new FileField.ListOf(name, id, path, NO_LEVELS, children.get(0));
            case MAP -> new FileField.MapOf(name, id, path, NO_LEVELS, children.get(0), children.get(1));
        };
    }

    public static String path(String parent, String name)
    {
        return parent.isEmpty() ? name : parent + "." + name;
    }

    /// Null for a constant and for the row position.
    public static @Nullable FileField storedIn(Projection projection)
    {
        return switch (projection) {
            case Projection.Primitive primitive -> primitive.field();
            case Projection.Struct struct -> struct.field();
            case Projection.ListOf list -> list.field();
            case Projection.MapOf map -> map.field();
            case Projection.Constant _, Projection.RowPosition _ -> null;
        };
    }

    public static DataException mismatch(Projection.Primitive wanted, Object storedType)
    {
        return DataException.damaged("column '%s' is stored as %s, which cannot be read as %s".formatted(wanted.field().path(), storedType, wanted.type().getDisplayName()));
    }
}
