package io.serac.plugin.ddl.property;

import io.serac.catalog.Locations;
import io.trino.spi.TrinoException;
import org.apache.iceberg.MetricsModes;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.mapping.NameMappingParser;

import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;

import static io.trino.spi.StandardErrorCode.INVALID_TABLE_PROPERTY;
import static java.util.Locale.ENGLISH;

/// Refuses a stored property that would make later statements fail, here or in another engine, or make one load a class.
final class PropertyRules
{
    static final int MAX_FORMAT_VERSION = 3;

    private static final Pattern NAMES_A_CLASS = Pattern.compile("(?s).*[.-](impl|class)|storage_handler", Pattern.CASE_INSENSITIVE);

    private record Rule(Pattern keys, String expected, Predicate<String> test) {}

    private static final List<Rule> RULES = List.of(
            between("format-version", 1, MAX_FORMAT_VERSION),
            between("commit.(retry|status-check).*", 0, Integer.MAX_VALUE),
            between("write.metadata.previous-versions-max|history.expire.min-snapshots-to-keep|read.split.planning-lookback", 1, Integer.MAX_VALUE),
            between("write.(delete.)?parquet.(*-size-bytes|page-row-limit|bloom-filter-max-bytes|row-group-check-*)", 1, Integer.MAX_VALUE),
            between("write.(delete.)?target-file-size-bytes|write.orc.*-size-bytes|read.split.*target-size|commit.manifest.target-size-bytes|history.expire.*-ms", 1, Long.MAX_VALUE),
            between("read.split.open-file-cost|commit.manifest.min-count-to-merge|write.metadata.metrics.max-inferred-column-defaults|write.summary.partition-limit", 0, Integer.MAX_VALUE),
            between("write.(delete.)?(parquet|avro).compression-level", Integer.MIN_VALUE, Integer.MAX_VALUE),
            oneOf("write.(delete.)?format.default", "parquet", "orc", "avro"),
            oneOf("write.(delete.)?parquet.compression-codec", "zstd", "snappy", "gzip", "lz4", "lz4_raw", "brotli", "uncompressed"),
            oneOf("write.(delete.)?orc.compression-codec", "zstd", "snappy", "zlib", "lz4", "lzo", "none"),
            oneOf("write.(delete.)?avro.compression-codec", "zstd", "snappy", "gzip", "uncompressed"),
            oneOf("write.metadata.compression-codec", "none", "gzip"),
            oneOf("write.(delete|update|merge).mode", "copy-on-write", "merge-on-read"),
            oneOf("write.(delete|update|merge).isolation-level", "serializable", "snapshot"),
            oneOf("write.((delete|update|merge).)?distribution-mode", "none", "hash", "range"),
            oneOf("(write|commit|gc|engine).(*.)?enabled|write.parquet.bloom-filter-enabled.column.*", "true", "false"),
            rule("write.orc.bloom.filter.fpp|write.parquet.bloom-filter-fpp.column.*", "between 0 and 1", value -> Double.parseDouble(value) > 0 && Double.parseDouble(value) < 1),
            rule("write.(data|metadata).path", "a URI or an absolute path", Locations::isAbsolute),
            rule("write.metadata.metrics.(default|column.*)", "none, counts, truncate(n) or full", value -> MetricsModes.fromString(value) != null),
            rule("schema.name-mapping.default", "a name mapping in JSON", value -> NameMappingParser.fromJson(value) != null));

    private PropertyRules() {}

    /// Whether users may set the key at all. The format version is the one reserved key that they may.
    static boolean settable(String key)
    {
        return !key.isBlank()
                && !NAMES_A_CLASS.matcher(key).matches()
                && !key.equals(TableProperties.ENCRYPTION_TABLE_KEY)
                && (key.equals(TableProperties.FORMAT_VERSION) || !TableProperties.RESERVED_PROPERTIES.contains(key));
    }

    /// @param label the name under which the user gave the value
    static void check(String label, String key, String value)
    {
        for (Rule rule : RULES) {
            if (rule.keys().matcher(key).matches() && !passes(rule, value)) {
                throw new TrinoException(INVALID_TABLE_PROPERTY, "%s must be %s: %s".formatted(label, rule.expected(), value));
            }
        }
    }

    private static boolean passes(Rule rule, String value)
    {
        try {
            return rule.test().test(value);
        }
        catch (RuntimeException _) {
            return false;
        }
    }

    private static Rule between(String keys, long min, long max)
    {
        return rule(keys, "between %s and %s".formatted(min, max), value -> Long.parseLong(value) >= min && Long.parseLong(value) <= max);
    }

    private static Rule oneOf(String keys, String... values)
    {
        return rule(keys, "one of " + String.join(", ", values), value -> List.of(values).contains(value.toLowerCase(ENGLISH)));
    }

    /// @param keys a regular expression in which a dot is a dot and a star is any text
    private static Rule rule(String keys, String expected, Predicate<String> test)
    {
        return new Rule(Pattern.compile(keys.replace(".", "\\.").replace("*", ".*")), expected, test);
    }
}
