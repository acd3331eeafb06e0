package io.serac.plugin.ddl.column;

import io.trino.spi.TrinoException;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.trino.spi.StandardErrorCode.COLUMN_NOT_FOUND;

/// Finds fields by the names that users type, in any letter case.
public final class Fields
{
    private Fields() {}

    /// @param name a dotted path
    public static Optional<NestedField> find(Schema schema, String name)
    {
        return Optional.of(name).filter(text -> !text.isEmpty()).map(schema::findField).or(() -> schema.idToName().entrySet().stream()
                .filter(entry -> entry.getValue().equalsIgnoreCase(name))
                .findFirst()
                .map(entry -> schema.findField(entry.getKey())));
    }

    /// @param usage where the name was given, for the error
    public static NestedField require(Schema schema, String name, String usage)
    {
        return find(schema, name).orElseThrow(() -> new TrinoException(COLUMN_NOT_FOUND, "Column '%s' not found, in %s".formatted(name, usage)));
    }

    /// The dotted path in the table's own letter case.
    public static String storedName(Schema schema, String name, String usage)
    {
        return schema.findColumnName(require(schema, name, usage).fieldId());
    }

    public static Schema withIdentifiers(Schema schema, List<String> names)
    {
        return new Schema(schema.columns(), names.stream().map(name -> require(schema, name, "identifier_fields").fieldId()).collect(toImmutableSet()));
    }

    /// Another engine may have made names that differ only in letter case, so the exact spelling wins.
    static Optional<NestedField> child(List<NestedField> fields, String name)
    {
        return fields.stream().filter(field -> field.name().equalsIgnoreCase(name)).min(Comparator.comparing(field -> !field.name().equals(name)));
    }
}
