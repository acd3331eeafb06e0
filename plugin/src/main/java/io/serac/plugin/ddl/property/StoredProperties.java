package io.serac.plugin.ddl.property;

import com.google.common.base.Enums;
import com.google.common.collect.Maps;
import com.google.inject.Inject;
import io.airlift.units.DataSize;
import io.serac.plugin.ddl.property.SqlProperties.Inherited;
import io.trino.spi.TrinoException;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.jspecify.annotations.Nullable;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;

import static io.serac.plugin.ddl.property.SqlProperties.COMPRESSION_CODEC;
import static io.serac.plugin.ddl.property.SqlProperties.DATA_LOCATION;
import static io.serac.plugin.ddl.property.SqlProperties.DELETE_AFTER_COMMIT;
import static io.serac.plugin.ddl.property.SqlProperties.EXTRA_ENTRIES;
import static io.serac.plugin.ddl.property.SqlProperties.EXTRA_PROPERTIES;
import static io.serac.plugin.ddl.property.SqlProperties.FORMAT;
import static io.serac.plugin.ddl.property.SqlProperties.FORMAT_VERSION;
import static io.serac.plugin.ddl.property.SqlProperties.MAX_COMMIT_RETRY;
import static io.serac.plugin.ddl.property.SqlProperties.MAX_PREVIOUS_VERSIONS;
import static io.serac.plugin.ddl.property.SqlProperties.OBJECT_STORE_LAYOUT;
import static io.serac.plugin.ddl.property.SqlProperties.ORC_BLOOM_COLUMNS;
import static io.serac.plugin.ddl.property.SqlProperties.ORC_BLOOM_FPP;
import static io.serac.plugin.ddl.property.SqlProperties.PARQUET_BLOOM_COLUMNS;
import static io.serac.plugin.ddl.property.SqlProperties.ROW_GROUP_SIZE;
import static io.serac.plugin.ddl.property.SqlProperties.TARGET_FILE_SIZE;
import static io.trino.spi.StandardErrorCode.INVALID_TABLE_PROPERTY;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static java.util.Locale.ENGLISH;
import static org.apache.iceberg.TableProperties.ORC_BLOOM_FILTER_COLUMNS;
import static org.apache.iceberg.TableProperties.PARQUET_BLOOM_FILTER_COLUMN_ENABLED_PREFIX;

/// Maps SQL's table properties to the keys under which Iceberg stores them, and back.
public record StoredProperties(NewTableConfig config)
{
    public static final String COMMENT = "comment";

    /// A SQL property that is one Iceberg key.
    ///
    /// @param implied the value that needs no storing
    private record Scalar(String name, String key, Function<String, Object> parse, @Nullable Object implied) {}

    private static final List<Scalar> SCALARS = List.of(
            new Scalar(FORMAT, TableProperties.DEFAULT_FILE_FORMAT, text -> DataFormat.valueOf(text.toUpperCase(ENGLISH)), null),
            new Scalar(FORMAT_VERSION, TableProperties.FORMAT_VERSION, Integer::valueOf, null),
            new Scalar(DATA_LOCATION, TableProperties.WRITE_DATA_LOCATION, Inherited::new, null),
            new Scalar(OBJECT_STORE_LAYOUT, TableProperties.OBJECT_STORE_ENABLED, Boolean::valueOf, false),
            new Scalar(TARGET_FILE_SIZE, TableProperties.WRITE_TARGET_FILE_SIZE_BYTES, StoredProperties::exactSize, null),
            new Scalar(ROW_GROUP_SIZE, TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES, StoredProperties::exactSize, null),
            new Scalar(ORC_BLOOM_FPP, TableProperties.ORC_BLOOM_FILTER_FPP, Double::valueOf, TableProperties.ORC_BLOOM_FILTER_FPP_DEFAULT),
            new Scalar(MAX_COMMIT_RETRY, TableProperties.COMMIT_NUM_RETRIES, Integer::valueOf, null),
            new Scalar(MAX_PREVIOUS_VERSIONS, TableProperties.METADATA_PREVIOUS_VERSIONS_MAX, Integer::valueOf, null),
            new Scalar(DELETE_AFTER_COMMIT, TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED, Boolean::valueOf, null));

    private static final Set<String> FOLDER_KEYS = Set.of(TableProperties.WRITE_METADATA_LOCATION, "write.object-storage.path", "write.folder-storage.path");

    @Inject
    public StoredProperties {}

    public static Optional<String> comment(TableMetadata table)
    {
        return Optional.ofNullable(table.properties().get(COMMENT));
    }

    /// The format version that a new table with these SQL properties gets.
    public int formatVersion(Map<String, Object> properties)
    {
        String version = extras(Maps.transformValues(properties, Optional::of))
                .getOrDefault(TableProperties.FORMAT_VERSION, properties.getOrDefault(FORMAT_VERSION, config.getFormatVersion()).toString());
        PropertyRules.check(FORMAT_VERSION, TableProperties.FORMAT_VERSION, version);
        return Integer.parseInt(version);
    }

    /// With `format-version`.
    public Map<String, String> create(Schema schema, Map<String, Object> properties)
    {
        Map<String, String> stored = update(Map.of(), schema, Maps.transformValues(properties, Optional::of));
        DataFormat format = format(stored);
        if (config.getCompression().suits(format)) {
            stored.putIfAbsent(format.codecKey(), config.getCompression().storedName(format));
        }
        return stored;
    }

    /// What is stored after the changes, with `format-version` if they set it. `extra_properties` has the last word.
    ///
    /// @param changes an empty value unsets the property
    public Map<String, String> update(Map<String, String> current, Schema schema, Map<String, Optional<Object>> changes)
    {
        Map<String, String> stored = new HashMap<>(current);
        Map<String, String> extras = extras(changes);
        for (Scalar scalar : SCALARS) {
            ifChanged(changes, scalar.name(), value -> set(stored, scalar.name(), scalar.key(), value
                    .filter(given -> !given.equals(scalar.implied()) && !(given instanceof Inherited))
                    .map(given -> given instanceof DataSize size ? Long.toString(size.toBytes()) : given.toString())));
        }
        DataFormat format = format(extras.containsKey(TableProperties.DEFAULT_FILE_FORMAT) ? extras : stored);
        ifChanged(changes, COMPRESSION_CODEC, value -> set(stored, COMPRESSION_CODEC, format.codecKey(), value.map(codec -> codecName((Compression) codec, format))));
        ifChanged(changes, PARQUET_BLOOM_COLUMNS, value -> {
            stored.keySet().removeIf(key -> key.startsWith(PARQUET_BLOOM_FILTER_COLUMN_ENABLED_PREFIX));
            bloomColumns(schema, PARQUET_BLOOM_COLUMNS, value, format == DataFormat.PARQUET).forEach(column -> stored.put(PARQUET_BLOOM_FILTER_COLUMN_ENABLED_PREFIX + column, "true"));
        });
        ifChanged(changes, ORC_BLOOM_COLUMNS, value -> {
            List<String> columns = bloomColumns(schema, ORC_BLOOM_COLUMNS, value, format == DataFormat.ORC);
            set(stored, ORC_BLOOM_COLUMNS, ORC_BLOOM_FILTER_COLUMNS, Optional.of(String.join(",", columns)).filter(text -> !text.isEmpty()));
        });
        extras.forEach((key, text) -> set(stored, key, ColumnProperties.resolve(schema, key), Optional.of(text)));
        return stored;
    }

    /// The SQL properties that would store these. A value that another engine stored and that makes no sense is left out.
    public Map<String, Object> toSql(Map<String, String> stored, Schema schema)
    {
        Map<String, String> rest = new TreeMap<>(stored);
        rest.keySet().removeIf(key -> !ColumnProperties.applies(schema, key));
        Map<String, Object> sql = new HashMap<>();
        for (Scalar scalar : SCALARS) {
            parse(rest.remove(scalar.key()), scalar.parse()).ifPresent(value -> sql.put(scalar.name(), value));
        }
        DataFormat format = format(stored);
        sql.put(FORMAT, format);
        for (Compression codec : Compression.values()) {
            String text = rest.get(format.codecKey());
            if (codec.suits(format) && (codec.storedName(format).equalsIgnoreCase(text) || codec.name().equalsIgnoreCase(text))) {
                sql.put(COMPRESSION_CODEC, codec);
                rest.remove(format.codecKey());
            }
        }
        // Iceberg gives every new table this one, and the bundled connector may blank it
        rest.remove(TableProperties.PARQUET_COMPRESSION, "");
        rest.remove(TableProperties.PARQUET_COMPRESSION, TableProperties.PARQUET_COMPRESSION_DEFAULT_SINCE_1_4_0);
        List<String> bloomKeys = rest.keySet().stream().filter(key -> key.startsWith(PARQUET_BLOOM_FILTER_COLUMN_ENABLED_PREFIX) && Boolean.parseBoolean(rest.get(key))).toList();
        if (format == DataFormat.PARQUET && !bloomKeys.isEmpty()) {
            sql.put(PARQUET_BLOOM_COLUMNS, bloomKeys.stream().map(key -> key.substring(PARQUET_BLOOM_FILTER_COLUMN_ENABLED_PREFIX.length())).toList());
            bloomKeys.forEach(rest::remove);
        }
        if (format == DataFormat.ORC && rest.containsKey(ORC_BLOOM_FILTER_COLUMNS)) {
            sql.put(ORC_BLOOM_COLUMNS, ColumnProperties.split(rest.remove(ORC_BLOOM_FILTER_COLUMNS)));
        }
        // A name mapping holds field ids, which a recreated table would not share
        rest.keySet().removeIf(key -> key.equals(COMMENT) || key.equals(TableProperties.DEFAULT_NAME_MAPPING) || !allowed(key));
        if (!rest.isEmpty()) {
            sql.put(EXTRA_ENTRIES, new Inherited(rest.entrySet().stream().map(entry -> List.of(entry.getKey(), entry.getValue())).toList()));
        }
        return sql;
    }

    /// Whether the key says something that a table's definition says, and so goes when the table is replaced.
    public static boolean belongsToDefinition(String key)
    {
        return key.equals(COMMENT)
                || key.equals(ORC_BLOOM_FILTER_COLUMNS)
                || key.startsWith(PARQUET_BLOOM_FILTER_COLUMN_ENABLED_PREFIX)
                || SCALARS.stream().anyMatch(scalar -> scalar.key().equals(key));
    }

    /// Whether `iceberg.allowed-extra-properties` lets users set and unset the key.
    public boolean listed(String key)
    {
        return config.getAllowedExtraProperties().contains("*") || config.getAllowedExtraProperties().contains(key);
    }

    private boolean allowed(String key)
    {
        return PropertyRules.settable(key) && listed(key);
    }

    private Map<String, String> extras(Map<String, Optional<Object>> changes)
    {
        Map<Object, Object> given = new HashMap<>();
        for (String name : List.of(EXTRA_ENTRIES, EXTRA_PROPERTIES)) {
            switch (changes.getOrDefault(name, Optional.of(Map.of())).orElse(null)) {
                case Map<?, ?> map -> given.putAll(map);
                case Inherited inherited -> given.putAll(Maps.filterKeys(pairs(inherited.value()), key -> !FOLDER_KEYS.contains(key)));
                case Object entries -> given.putAll(pairs(entries));
                case null -> throw new TrinoException(INVALID_TABLE_PROPERTY, name + " has no default: remove keys with ALTER TABLE ... EXECUTE unset_properties(keys => ARRAY[...])");
            }
        }
        List<String> illegal = given.keySet().stream().map(String.class::cast).filter(key -> !allowed(key)).sorted().toList();
        if (!illegal.isEmpty()) {
            throw new TrinoException(INVALID_TABLE_PROPERTY, "Illegal keys in extra_properties: %s. They name a class, are reserved, or are not in iceberg.allowed-extra-properties".formatted(illegal));
        }
        Map<String, String> extras = new HashMap<>();
        given.forEach((key, text) -> {
            if (text == null) {
                throw new TrinoException(INVALID_TABLE_PROPERTY, "The value of '%s' in extra_properties cannot be null".formatted(key));
            }
            extras.put((String) key, (String) text);
        });
        return extras;
    }

    private static Map<Object, Object> pairs(Object entries)
    {
        Map<Object, Object> pairs = new HashMap<>();
        for (Object entry : (List<?>) entries) {
            if (!(entry instanceof List<?> pair) || pair.size() != 2 || pair.getFirst() == null) {
                throw new TrinoException(INVALID_TABLE_PROPERTY, "Each element of %s must be a key and a value: %s".formatted(EXTRA_ENTRIES, entry));
            }
            pairs.put(pair.getFirst(), pair.getLast());
        }
        return pairs;
    }

    private static void ifChanged(Map<String, Optional<Object>> changes, String name, Consumer<Optional<Object>> action)
    {
        Optional.ofNullable(changes.get(name)).ifPresent(action);
    }

    private static void set(Map<String, String> stored, String label, String key, Optional<String> value)
    {
        value.ifPresent(text -> PropertyRules.check(label, key, text));
        stored.compute(key, (_, _) -> value.orElse(null));
    }

    private static DataFormat format(Map<String, String> stored)
    {
        return Enums.getIfPresent(DataFormat.class, stored.getOrDefault(TableProperties.DEFAULT_FILE_FORMAT, "").toUpperCase(ENGLISH)).or(DataFormat.PARQUET);
    }

    private static String codecName(Compression codec, DataFormat format)
    {
        if (!codec.suits(format)) {
            throw new TrinoException(NOT_SUPPORTED, "Compression codec %s not supported for %s".formatted(codec, format));
        }
        return codec.storedName(format);
    }

    private static List<String> bloomColumns(Schema schema, String property, Optional<Object> value, boolean formatMatches)
    {
        List<String> columns = SqlProperties.strings(value.orElse(null));
        if (!columns.isEmpty() && !formatMatches) {
            throw new TrinoException(INVALID_TABLE_PROPERTY, "Cannot specify %s for a table of another format".formatted(property));
        }
        return columns.stream().map(column -> ColumnProperties.primitiveColumn(schema, column, property)).toList();
    }

    private static Optional<Object> parse(@Nullable String text, Function<String, Object> parser)
    {
        try {
            return Optional.ofNullable(text).map(parser);
        }
        catch (IllegalArgumentException _) {
            return Optional.empty();
        }
    }

    /// In the largest unit that needs no rounding.
    private static DataSize exactSize(String text)
    {
        long bytes = Long.parseLong(text);
        return DataSize.ofBytes(bytes).to(DataSize.Unit.values()[bytes == 0 ? 0 : Long.numberOfTrailingZeros(bytes) / 10]);
    }
}
