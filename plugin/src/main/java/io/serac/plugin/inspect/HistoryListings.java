package io.serac.plugin.inspect;

import io.serac.plugin.ddl.layout.SortOrders;
import io.serac.plugin.inspect.Listing.Field;
import io.trino.spi.block.MapValueBuilder;
import io.trino.spi.block.SqlMap;
import io.trino.spi.type.MapType;
import org.apache.iceberg.HistoryEntry;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Map.Entry;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.BooleanType.BOOLEAN;
import static io.trino.spi.type.IntegerType.INTEGER;
import static io.trino.spi.type.VarcharType.VARCHAR;

/// The metadata tables that the table's metadata file answers by itself.
final class HistoryListings
{
    private HistoryListings() {}

    static Listing<Snapshot> snapshots(InspectedTable table)
    {
        MapType summary = table.mapType(VARCHAR, VARCHAR);
        return new Listing<>(
                List.of(
                        table.time("committed_at", Snapshot::timestampMillis),
                        Field.boxed("snapshot_id", BIGINT, Snapshot::snapshotId),
                        Field.boxed("parent_id", BIGINT, Snapshot::parentId),
                        Field.text("operation", Snapshot::operation),
                        Field.text("manifest_list", Snapshot::manifestListLocation),
                        Field.of("summary", summary, snapshot -> snapshot.summary() == null ? null : textMap(summary, snapshot.summary()))),
                _ -> table.metadata().snapshots().stream());
    }

    /// The snapshot log: a snapshot that was rolled back to is there twice, and one made on another branch is not there.
    static Listing<HistoryEntry> history(InspectedTable table)
    {
        TableMetadata metadata = table.metadata();
        Set<Long> ancestors = Set.copyOf(SnapshotUtil.ancestorIds(metadata.currentSnapshot(), metadata::snapshot));
        return new Listing<>(
                List.of(
                        table.time("made_current_at", HistoryEntry::timestampMillis),
                        Field.boxed("snapshot_id", BIGINT, HistoryEntry::snapshotId),
                        Field.boxed("parent_id", BIGINT, Snapshot::parentId).via(entry -> metadata.snapshot(entry.snapshotId())),
                        Field.of("is_current_ancestor", BOOLEAN, entry -> ancestors.contains(entry.snapshotId()))),
                _ -> metadata.snapshotLog().stream());
    }

    static Listing<Entry<String, SnapshotRef>> refs(InspectedTable table)
    {
        return new Listing<>(
                List.of(
                        Field.text("name", Entry::getKey),
                        Field.text("type", ref -> ref.getValue().isBranch() ? "BRANCH" : "TAG"),
                        Field.boxed("snapshot_id", BIGINT, ref -> ref.getValue().snapshotId()),
                        Field.boxed("max_reference_age_in_ms", BIGINT, ref -> ref.getValue().maxRefAgeMs()),
                        Field.boxed("min_snapshots_to_keep", INTEGER, ref -> ref.getValue().minSnapshotsToKeep()),
                        Field.boxed("max_snapshot_age_in_ms", BIGINT, ref -> ref.getValue().maxSnapshotAgeMs())),
                _ -> table.metadata().refs().entrySet().stream());
    }

    record MetadataFile(long writtenMillis, String path, @Nullable Snapshot latest) {}

    static Listing<MetadataFile> metadataLog(InspectedTable table)
    {
        return new Listing<>(
                List.of(
                        table.time("timestamp", MetadataFile::writtenMillis),
                        Field.text("file", MetadataFile::path),
                        Field.boxed("latest_snapshot_id", BIGINT, Snapshot::snapshotId).via(MetadataFile::latest),
                        Field.boxed("latest_schema_id", INTEGER, Snapshot::schemaId).via(MetadataFile::latest),
                        Field.boxed("latest_sequence_number", BIGINT, Snapshot::sequenceNumber).via(MetadataFile::latest)),
                _ -> metadataFiles(table.metadata()));
    }

    static Listing<Entry<String, String>> properties(InspectedTable table)
    {
        TableMetadata metadata = table.metadata();
        Map<String, String> properties = new LinkedHashMap<>();
        properties.put("format", "iceberg/" + metadata.property(TableProperties.DEFAULT_FILE_FORMAT, TableProperties.DEFAULT_FILE_FORMAT_DEFAULT));
        properties.put("provider", "iceberg");
        properties.put("current-snapshot-id", metadata.currentSnapshot() == null ? "none" : Long.toString(metadata.currentSnapshot().snapshotId()));
        properties.put("location", table.table().storageHandle().location());
        properties.put("format-version", Integer.toString(metadata.formatVersion()));
        if (metadata.sortOrder().isSorted()) {
            properties.put("sort-order", String.join(", ", SortOrders.toSql(metadata.sortOrder(), metadata.schema())));
        }
        metadata.properties().forEach(properties::putIfAbsent);
        return new Listing<>(List.of(Field.text("key", Entry::getKey), Field.text("value", Entry::getValue)), _ -> properties.entrySet().stream());
    }

    private static Stream<MetadataFile> metadataFiles(TableMetadata metadata)
    {
        NavigableMap<Long, Long> snapshotIdsByTime = new TreeMap<>();
        metadata.snapshotLog().forEach(entry -> snapshotIdsByTime.put(entry.timestampMillis(), entry.snapshotId()));
        return Stream.concat(
                metadata.previousFiles().stream().map(file -> {
                    Entry<Long, Long> latest = snapshotIdsByTime.floorEntry(file.timestampMillis());
                    return new MetadataFile(file.timestampMillis(), file.file(), latest == null ? null : metadata.snapshot(latest.getValue()));
                }),
                Stream.of(new MetadataFile(metadata.lastUpdatedMillis(), metadata.metadataFileLocation(), metadata.currentSnapshot())));
    }

    private static SqlMap textMap(MapType type, Map<String, String> entries)
    {
        return MapValueBuilder.buildMapValue(type, entries.size(), (keys, values) -> entries.forEach((key, value) -> {
            VARCHAR.writeString(keys, key);
            VARCHAR.writeString(values, value);
        }));
    }
}
