package io.serac.reader;

import io.trino.spi.block.Block;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.MapType;
import io.trino.spi.type.RowType;
import io.trino.spi.type.Type;

import java.util.List;

import static io.trino.spi.type.BigintType.BIGINT;

/// A column to produce: which part of the file, as which Trino type.
///
/// A projection at the top may name a field inside structs, and is then null wherever one of them is.
public sealed interface Projection
{
    Type type();

    record Primitive(FileField.Primitive field, Type type)
            implements Projection {}

    /// Null where the file's struct is. Its fields are any of the struct's, in any order, or constants.
    record Struct(FileField.Struct field, RowType type, List<Projection> fields)
            implements Projection {}

    record ListOf(FileField.ListOf field, ArrayType type, Projection element)
            implements Projection {}

    record MapOf(FileField.MapOf field, MapType type, Projection key, Projection value)
            implements Projection {}

    /// @param value a block of one position
    record Constant(Type type, Block value)
            implements Projection {}

    /// The position of the row in the file.
    record RowPosition()
            implements Projection
    {
        @Override
        public Type type()
        {
            return BIGINT;
        }
    }
}
