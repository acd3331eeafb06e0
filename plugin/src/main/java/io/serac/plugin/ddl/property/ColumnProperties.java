package io.serac.plugin.ddl.property;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import io.serac.plugin.ddl.column.Fields;
import io.trino.spi.TrinoException;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import static io.trino.spi.StandardErrorCode.INVALID_TABLE_PROPERTY;
import static java.util.stream.Collectors.joining;
import static org.apache.iceberg.TableProperties.ORC_BLOOM_FILTER_COLUMNS;

/// The stored properties that name a column, such as `write.metadata.metrics.column.c`.
public final class ColumnProperties
{
    private static final Pattern KEY = Pattern.compile("(?s)(write\\.(?:metadata\\.metrics|parquet\\.[\\w-]+)\\.column\\.)(.+)");

    private ColumnProperties() {}

    /// The properties of `before`, following renamed columns and without those of columns that `after` lacks.
    public static Map<String, String> follow(TableMetadata before, Schema after)
    {
        Function<String, Optional<String>> newName = name -> Fields.find(before.schema(), name).map(field -> after.findColumnName(field.fieldId()));
        Map<String, String> properties = new HashMap<>();
        before.properties().forEach((key, value) -> {
            Matcher parts = KEY.matcher(key);
            if (parts.matches()) {
                newName.apply(parts.group(2)).ifPresent(name -> properties.put(parts.group(1) + name, value));
            }
            else {
                properties.put(key, value);
            }
        });
        properties.computeIfPresent(ORC_BLOOM_FILTER_COLUMNS, (_, names) -> Strings.emptyToNull(split(names).stream().flatMap(name -> newName.apply(name).stream()).collect(joining(","))));
        return properties;
    }

    /// False if the key names a column that the schema lacks.
    public static boolean applies(Schema schema, String key)
    {
        Matcher parts = KEY.matcher(key);
        return !parts.matches() || Fields.find(schema, parts.group(2)).isPresent();
    }

    /// The key with its column, if it names one, in the table's own letter case.
    static String resolve(Schema schema, String key)
    {
        Matcher parts = KEY.matcher(key);
        return parts.matches() ? parts.group(1) + Fields.storedName(schema, parts.group(2), key) : key;
    }

    static String primitiveColumn(Schema schema, String name, String property)
    {
        String stored = Fields.storedName(schema, name, property);
        if (!schema.findType(stored).isPrimitiveType()) {
            throw new TrinoException(INVALID_TABLE_PROPERTY, "Column '%s' in %s is not of a primitive type".formatted(name, property));
        }
        return stored;
    }

    static List<String> split(String names)
    {
        return Splitter.on(',').trimResults().omitEmptyStrings().splitToList(names);
    }
}
