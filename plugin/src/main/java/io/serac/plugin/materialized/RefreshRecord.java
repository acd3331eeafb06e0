package io.serac.plugin.materialized;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import io.airlift.json.JsonCodec;
import io.trino.spi.connector.SchemaTableName;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

import java.time.DateTimeException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

/// What a refresh read, as kept in the summary of the snapshot that it made: once in full, and once as the bundled connector keeps it.
///
/// @param query the fingerprint of the view's own definition; absent if the bundled connector did the refresh
/// @param views those of this catalog that the query went through
/// @param untracked whether the rows also came from another catalog, a table function or a function such as `now()`
public record RefreshRecord(Instant started, Optional<String> query, List<Source> tables, List<UsedView> views, boolean untracked)
{
    private static final JsonCodec<RefreshRecord> CODEC = JsonCodec.jsonCodec(RefreshRecord.class);
    private static final String OWN = "serac.refresh";

    private static final String TABLES = "dependsOnTables";
    private static final String TABLE_FUNCTIONS = "dependsOnTableFunctions";
    private static final String CHANGING_FUNCTIONS = "dependsOnNonDeterministicFunctions";
    private static final String STARTED = "trino-query-start-time";
    private static final String UNKNOWN_TABLE = "UNKNOWN";
    private static final CharMatcher SEPARATORS = CharMatcher.anyOf(",=.");
    private static final Pattern TABLE = Pattern.compile("(?:[^.=]+\\.)?([^.=]+)\\.([^.=]+)=(-?\\d+)?");

    public record UsedView(SchemaTableName name, String query) {}

    /// The refresh whose rows the table holds. Empty if there was none, or something else has changed the rows since.
    static Optional<RefreshRecord> of(TableMetadata storage)
    {
        Snapshot snapshot = storage.currentSnapshot();
        while (snapshot != null && DataOperations.REPLACE.equals(snapshot.operation())) {
            snapshot = storage.snapshot(requireNonNullElse(snapshot.parentId(), -1L));
        }
        try {
            return Optional.ofNullable(snapshot).filter(found -> found.summary() != null).flatMap(RefreshRecord::read);
        }
        catch (IllegalArgumentException | DateTimeException _) {
            // The view counts as never refreshed, and the next refresh writes a sound record
            return Optional.empty();
        }
    }

    Map<String, String> toSummary(boolean tableFunctions, boolean changingFunctions)
    {
        // The bundled connector compares each snapshot with the main branch, and cannot quote a name
        boolean expressible = tables.stream().allMatch(source ->
                source.ref().isEmpty() && source.snapshotId().isPresent() && SEPARATORS.matchesNoneOf(source.table().getSchemaName() + source.table().getTableName()));
        String listed = tables.stream().map(source -> "%s.%s=%s".formatted(source.table().getSchemaName(), source.table().getTableName(), source.snapshotId().orElse(0))).collect(joining(","));
        return Map.of(
                OWN, CODEC.toJson(this),
                TABLES, expressible && !untracked ? listed : UNKNOWN_TABLE,
                TABLE_FUNCTIONS, String.valueOf(tableFunctions),
                CHANGING_FUNCTIONS, String.valueOf(changingFunctions),
                STARTED, started.toString());
    }

    private static Optional<RefreshRecord> read(Snapshot snapshot)
    {
        Map<String, String> summary = snapshot.summary();
        if (summary.get(OWN) instanceof String json) {
            return Optional.of(CODEC.fromJson(json));
        }
        List<String> entries = Splitter.on(',').omitEmptyStrings().splitToList(summary.getOrDefault(TABLES, ""));
        boolean functions = Boolean.parseBoolean(summary.get(TABLE_FUNCTIONS)) || Boolean.parseBoolean(summary.get(CHANGING_FUNCTIONS));
        if (entries.isEmpty() && !functions) {
            return Optional.empty();
        }
        Instant started = summary.get(STARTED) instanceof String time ? Instant.parse(time) : Instant.ofEpochMilli(snapshot.timestampMillis());
        List<Source> tables = entries.stream().filter(entry -> !entry.equals(UNKNOWN_TABLE)).map(RefreshRecord::source).toList();
        return Optional.of(new RefreshRecord(started, Optional.empty(), tables, List.of(), functions || entries.contains(UNKNOWN_TABLE)));
    }

    private static Source source(String entry)
    {
        Matcher parts = TABLE.matcher(entry);
        checkArgument(parts.matches(), "not a table and its snapshot: %s", entry);
        OptionalLong snapshotId = parts.group(3) == null ? OptionalLong.empty() : OptionalLong.of(Long.parseLong(parts.group(3)));
        return new Source(new SchemaTableName(parts.group(1), parts.group(2)), Optional.empty(), Optional.empty(), snapshotId, OptionalInt.empty());
    }
}
