package io.serac.plugin.maintenance;

import io.serac.planner.manifest.EntryField;
import io.serac.planner.manifest.ManifestEntry;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Dates the rows of a file, never earlier than their last change.
///
/// Iceberg records only the snapshot that added a file, which is that of the compaction for a compacted one, and forgets
/// its time when it expires. So `optimize` puts the date of its input into the names of the files that it writes.
public final class ChangeTimes
{
    private static final String STAMP = "-asof";
    private static final Pattern STAMPED = Pattern.compile(STAMP + "(\\d{1,18})-[0-9a-f-]{36}\\.\\w+$");

    private ChangeTimes() {}

    /// The start of the names of files whose rows last changed then.
    public static String stamp(String writeId, long epochMillis)
    {
        return writeId + STAMP + Math.max(0, epochMillis);
    }

    /// Empty if the file's snapshot has expired, which leaves its modification time.
    public static OptionalLong recorded(TableMetadata table, ManifestEntry file)
    {
        Matcher stamp = STAMPED.matcher(file.path().toStringUtf8());
        if (stamp.find()) {
            return OptionalLong.of(Long.parseLong(stamp.group(1)));
        }
        Snapshot snapshot = table.snapshot(file.number(EntryField.SNAPSHOT_ID));
        return snapshot == null ? OptionalLong.empty() : OptionalLong.of(snapshot.timestampMillis());
    }
}
