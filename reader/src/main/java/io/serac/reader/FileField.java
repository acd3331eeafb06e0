package io.serac.reader;

import java.util.List;
import java.util.OptionalInt;

/// A field of a file's logical schema, with legacy list and map shapes resolved. Fields are equal by value.
public sealed interface FileField
{
    String name();

    OptionalInt id();

    /// The dotted names from the root, for messages.
    String path();

    Levels levels();

    /// Where a field stands among the definition and repetition levels of the columns beneath it.
    ///
    /// @param definition the lowest definition level at which the field is not null
    /// @param slot the lowest definition level at which the field has a position at all, because the lists around it are not empty
    /// @param repetition the number of lists and maps around the field
    record Levels(int definition, int slot, int repetition)
    {
        /// Whether the field, or a struct around it, may be null.
        public boolean nullable()
        {
            return definition > slot;
        }
    }

    /// @param length the bytes of a value, for `FIXED_LEN_BYTE_ARRAY`
    /// @param column the place of its chunk in each row group
    record Primitive(String name, OptionalInt id, String path, Levels levels, PhysicalType physicalType, int length, LogicalType logicalType, int column)
            implements FileField
    {
        /// The bytes of a value in the plain encoding. Zero for booleans and byte arrays, which have no whole, fixed number.
        public int width()
        {
            return switch (physicalType) {
                case BOOLEAN, BYTE_ARRAY -> 0;
                case INT32, FLOAT -> Integer.BYTES;
                case INT64, DOUBLE -> Long.BYTES;
                case INT96 -> Long.BYTES + Integer.BYTES;
                case FIXED_LEN_BYTE_ARRAY -> length;
            };
        }
    }

    record Struct(String name, OptionalInt id, String path, Levels levels, List<FileField> fields)
            implements FileField {}

    record ListOf(String name, OptionalInt id, String path, Levels levels, FileField element)
            implements FileField {}

    record MapOf(String name, OptionalInt id, String path, Levels levels, FileField key, FileField value)
            implements FileField {}
}
