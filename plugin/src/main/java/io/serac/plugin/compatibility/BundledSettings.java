package io.serac.plugin.compatibility;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.airlift.log.Logger;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Locale.ENGLISH;

/// The bundled connector's catalog properties that no class of Serac reads.
public final class BundledSettings
{
    private static final Logger log = Logger.get(BundledSettings.class);

    /// They tune machinery that Serac does not have, and change no query's result.
    static final Set<String> IGNORED = Stream.of(
                    names("iceberg.", "delete-schema-locations-fallback", "equality-deletes-blocks-hash-enabled", "file-delete-threads", "glue.cache-table-metadata"),
                    names("iceberg.", "max-open-sort-files", "metadata-cache.enabled", "minimum-assigned-split-weight", "split-manager-threads", "writer-sort-buffer-size"),
                    names("iceberg.", "parquet-footer-cache.type", "parquet-footer-cache.memory.max-size", "encryption.plaintext-files-allowed-for-encrypted-tables"),
                    names("fs.memory-cache.", "max-content-length", "max-size", "ttl"),
                    names("parquet.", "experimental.vectorized-decoding.enabled", "footer-read-size", "max-buffer-size", "max-footer-read-size", "max-merge-distance"),
                    names("parquet.", "max-page-read-size", "max-read-block-row-count", "max-read-block-size", "small-file-threshold", "use-column-index"),
                    names("parquet.writer.", "batch-size", "delta-length-byte-array-encoding-enabled", "row-group-max-row-count", "validation-percentage"),
                    names("hive.orc.", "bloom-filters.enabled", "lazy-read-small-ranges", "max-buffer-size", "max-merge-distance", "max-read-block-size", "nested-lazy"),
                    names("hive.orc.", "stream-buffer-size", "tiny-stripe-threshold", "use-column-names"),
                    names("hive.orc.writer.", "dictionary-max-memory", "max-compression-buffer-size", "row-group-max-rows", "string-statistics-limit"),
                    names("hive.orc.writer.", "stripe-max-rows", "stripe-min-size", "validation-mode", "validation-percentage"),
                    names("hive.", "delete-schema-locations-fallback", "hide-delta-lake-tables", "user-metastore-cache-maximum-size", "user-metastore-cache-ttl"),
                    names("hive.metastore-", "cache-maximum-size", "cache-ttl", "refresh-interval", "refresh-max-threads", "stats-cache-ttl"),
                    names("hive.metastore-cache.", "cache-missing", "cache-missing-partitions", "cache-missing-stats", "cache-partitions"),
                    names("hive.metastore.thrift.", "assume-canonical-partition-keys", "delegation-token.cache-maximum-size", "delegation-token.cache-ttl"),
                    names("hive.metastore.thrift.", "use-spark-table-statistics-fallback", "write-statistics-threads"),
                    names("hive.metastore.thrift.client.", "backoff-scale-factor", "max-backoff-delay", "max-retries", "max-retry-time", "min-backoff-delay"),
                    names("hive.metastore.glue.", "assume-canonical-partition-keys", "partitions-segments", "pin-client-to-current-region", "threads"))
            .flatMap(List::stream)
            .collect(toImmutableSet());

    static final List<Missing> MISSING = List.of(
            new Missing("table encryption", names("iceberg.encryption.", "kms-type")),
            new Missing("this way to delete a dropped table's files; see serac.drop-table.purge", names("hive.metastore.thrift.", "delete-files-on-drop")),
            new Missing("short time zone ids in ORC files", names("hive.orc.", "read-legacy-short-zone-id")),
            new Missing("writing ORC files under another writer's name", names("hive.orc.writer.", "writer-identification", "use-legacy-version-number")));

    /// The values with which a setting of a missing feature turns that feature off.
    private static final Set<String> OFF = Set.of("false", "none", "trino");

    record Missing(String feature, List<String> settings) {}

    private BundledSettings() {}

    /// Logs the names of the settings that have no effect, and refuses those that ask for what Serac lacks.
    ///
    /// @return the other settings
    public static Map<String, String> obeyed(String catalogName, Map<String, String> settings)
    {
        Set<String> ignored = new TreeSet<>(Sets.intersection(settings.keySet(), IGNORED));
        List<String> refusals = new ArrayList<>();
        for (Missing missing : MISSING) {
            Maps.filterKeys(settings, missing.settings()::contains).forEach((name, value) -> {
                if (OFF.contains(value.trim().toLowerCase(ENGLISH))) {
                    ignored.add(name);
                }
                else {
                    refusals.add("%s (Serac does not support %s)".formatted(name, missing.feature()));
                }
            });
        }
        if (!refusals.isEmpty()) {
            throw new TrinoException(StandardErrorCode.CONFIGURATION_INVALID, "Catalog %s cannot use %s".formatted(catalogName, String.join(", ", refusals)));
        }
        if (!ignored.isEmpty()) {
            log.info("These settings of catalog %s have no effect in Serac: %s", catalogName, String.join(", ", ignored));
        }
        return ImmutableMap.copyOf(Maps.filterKeys(settings, name -> !ignored.contains(name)));
    }

    private static List<String> names(String prefix, String... endings)
    {
        return Stream.of(endings).map(prefix::concat).toList();
    }
}
