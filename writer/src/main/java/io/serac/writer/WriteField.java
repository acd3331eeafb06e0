package io.serac.writer;

import io.trino.spi.type.MapType;
import io.trino.spi.type.Type;
import org.apache.parquet.format.LogicalType;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

import static com.google.common.base.Preconditions.checkArgument;
import static io.trino.spi.type.VarbinaryType.VARBINARY;

/// A column or nested field to write.
///
/// @param children a row's fields, an array's element, or a map's key and value
/// @param fixedLength for a `varbinary` stored as fixed-length binary, the length of every value
/// @param shape for a `varbinary` that holds WKB, its geometry or geography annotation
public record WriteField(String name, int id, boolean required, Type type, List<WriteField> children, OptionalInt fixedLength, Optional<LogicalType> shape)
{
    public WriteField
    {
        children = List.copyOf(children);
        checkArgument(children.stream().map(WriteField::type).toList().equals(type.getTypeParameters()), "Children of %s do not match its type %s", name, type);
        checkArgument(!(type instanceof MapType) || children.getFirst().required(), "Key of map %s must be required", name);
        checkArgument(fixedLength.isEmpty() || (type.equals(VARBINARY) && fixedLength.getAsInt() > 0), "Fixed length of %s needs varbinary and must be positive", name);
    }

    public static WriteField primitive(String name, int id, boolean required, Type type)
    {
        return nested(name, id, required, type, List.of());
    }

    public static WriteField fixed(String name, int id, boolean required, int length)
    {
        return new WriteField(name, id, required, VARBINARY, List.of(), OptionalInt.of(length), Optional.empty());
    }

    public static WriteField shape(String name, int id, boolean required, LogicalType annotation)
    {
        return new WriteField(name, id, required, VARBINARY, List.of(), OptionalInt.empty(), Optional.of(annotation));
    }

    public static WriteField nested(String name, int id, boolean required, Type type, List<WriteField> children)
    {
        return new WriteField(name, id, required, type, children, OptionalInt.empty(), Optional.empty());
    }
}
