package io.serac.plugin.table;

import com.google.common.collect.Maps;
import com.google.common.primitives.Ints;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.SchemaTableName;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

import static com.google.common.base.Preconditions.checkArgument;
import static io.trino.spi.StandardErrorCode.INVALID_TABLE_PROPERTY;

/// Reads a table's properties, and names the one that is wrong.
public record WriteProperties(SchemaTableName table, Map<String, String> values)
{
    /// An empty value counts as none. The bundled connector leaves one for a codec that was not chosen.
    ///
    /// @param parser is given the value in lower case, and throws `IllegalArgumentException` to refuse it
    public <T> Optional<T> get(String key, Function<String, T> parser)
    {
        try {
            return Optional.ofNullable(values.get(key)).filter(value -> !value.isEmpty()).map(value -> parser.apply(value.trim().toLowerCase(Locale.ENGLISH)));
        }
        catch (IllegalArgumentException e) {
            throw new TrinoException(INVALID_TABLE_PROPERTY, "Property %s of table %s has an invalid or unsupported value: %s".formatted(key, table, values.get(key)), e);
        }
    }

    public Optional<Long> positive(String key)
    {
        return get(key, text -> {
            long value = Long.parseLong(text);
            checkArgument(value > 0);
            return value;
        });
    }

    public Optional<Integer> positiveInt(String key)
    {
        return positive(key).map(Ints::saturatedCast);
    }

    public boolean flag(String key, boolean defaultValue)
    {
        return get(key, Boolean::parseBoolean).orElse(defaultValue);
    }

    public WriteProperties withDefaults(Map<String, String> defaults)
    {
        Map<String, String> merged = new HashMap<>(defaults);
        merged.putAll(Maps.filterValues(values, value -> !value.isEmpty()));
        return new WriteProperties(table, merged);
    }

    /// Lets each `write.delete.*` property stand in for the `write.*` one of the same name.
    public WriteProperties forDeleteFiles()
    {
        Map<String, String> merged = new HashMap<>(values);
        suffixes("write.delete.").forEach(name -> merged.put("write." + name, values.get("write.delete." + name)));
        return new WriteProperties(table, merged);
    }

    /// What follows `prefix` in each key that starts with it.
    public List<String> suffixes(String prefix)
    {
        return values.keySet().stream().filter(key -> key.startsWith(prefix)).map(key -> key.substring(prefix.length())).toList();
    }
}
