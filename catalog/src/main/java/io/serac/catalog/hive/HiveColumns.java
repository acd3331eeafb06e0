package io.serac.catalog.hive;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import io.serac.catalog.HiveTable.Column;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;

import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;

/// A table's columns in Hive's words, for the tools that browse a metastore. Engines read the metadata file instead.
public final class HiveColumns
{
    private static final int MAX_COMMENT_LENGTH = 255;

    private HiveColumns() {}

    public static List<Column> of(Schema schema)
    {
        return schema.columns().stream()
                .map(field -> new Column(field.name(), typeName(field.type()), Optional.ofNullable(field.doc()).map(HiveColumns::comment)))
                .toList();
    }

    private static String comment(String text)
    {
        return Ascii.truncate(CharMatcher.javaIsoControl().or(CharMatcher.inRange(Character.MIN_SURROGATE, Character.MAX_SURROGATE)).replaceFrom(text, ' '), MAX_COMMENT_LENGTH, "...");
    }

    private static String typeName(Type type)
    {
        return switch (type.typeId()) {
            case BOOLEAN, INTEGER, FLOAT, DOUBLE, DATE, DECIMAL -> type.toString().replace(" ", "");
            case LONG -> "bigint";
            case TIMESTAMP, TIMESTAMP_NANO -> "timestamp";
            case STRING, TIME, UUID -> "string";
            case LIST -> "array<%s>".formatted(typeName(type.asListType().elementType()));
            case MAP -> "map<%s,%s>".formatted(typeName(type.asMapType().keyType()), typeName(type.asMapType().valueType()));
            // Hive's type syntax has no quoting
            case STRUCT -> type.asStructType().fields().stream()
                    .map(field -> field.name().replaceAll("\\W", "_") + ":" + typeName(field.type()))
                    .collect(Collectors.joining(",", "struct<", ">"));
            default -> "binary";
        };
    }
}
