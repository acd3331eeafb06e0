package io.serac.plugin.table;

import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;

import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

import static java.util.Locale.ENGLISH;

/// What event listeners and a query's JSON are told about a table that it reads, under the bundled connector's names.
final class InputInfo
{
    private static final Map<String, String> FROM_SUMMARY = Map.of(
            "totalRecords", SnapshotSummary.TOTAL_RECORDS_PROP,
            "deletedRecords", SnapshotSummary.DELETED_RECORDS_PROP,
            "totalDataFiles", SnapshotSummary.TOTAL_DATA_FILES_PROP,
            "totalDeleteFiles", SnapshotSummary.TOTAL_DELETE_FILES_PROP,
            "totalPositionDeletes", SnapshotSummary.TOTAL_POS_DELETES_PROP,
            "totalEqualityDeletes", SnapshotSummary.TOTAL_EQ_DELETES_PROP);

    private InputInfo() {}

    /// A map, as a listener has none of the connector's classes.
    static Map<String, Object> of(TableMetadata table, TableVersion version)
    {
        Map<String, Object> info = new TreeMap<>();
        info.put("formatVersion", table.formatVersion());
        info.put("partitionFields", table.spec().fields().stream().map(field -> field.name() + ": " + field.transform()).toList());
        info.put("tableDefaultFileFormat", table.property(TableProperties.DEFAULT_FILE_FORMAT, TableProperties.DEFAULT_FILE_FORMAT_DEFAULT).toUpperCase(ENGLISH));
        version.files().snapshotId().ifPresent(id -> {
            info.put("snapshotId", id);
            Map<String, String> summary = Optional.ofNullable(table.snapshot(id)).map(Snapshot::summary).orElse(Map.of());
            FROM_SUMMARY.forEach((name, key) -> info.computeIfAbsent(name, _ -> summary.get(key)));
        });
        return info;
    }
}
