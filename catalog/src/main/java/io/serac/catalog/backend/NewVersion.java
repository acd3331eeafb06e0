package io.serac.catalog.backend;

import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.jspecify.annotations.Nullable;

import java.util.List;
import java.util.Set;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

/// A version of a table that is about to be published.
///
/// @param metadata what parsing `json` would give. On a long history that takes longer than the rest of a commit
public record NewVersion(String json, TableMetadata metadata)
{
    /// @param base null for a table's first version
    public static NewVersion of(String file, @Nullable TableMetadata base, TableMetadata updated)
    {
        // A statement can make any part unreadable but the history, such as with a name that is too long for the parser
        MetadataFiles.parse(file, TableMetadataParser.toJson(at(file, updated).suppressHistoricalSnapshots().build()), TableMetadataParser::fromJson);

        // Writing the JSON runs the supplier, which then lets go of the earlier version
        TableMetadata metadata = at(file, updated).setSnapshotsSupplier(() -> withoutManifests(base, updated)).build();
        return new NewVersion(TableMetadataParser.toJson(metadata), metadata);
    }

    private static TableMetadata.Builder at(String file, TableMetadata metadata)
    {
        return TableMetadata.buildFrom(metadata).discardChanges().withMetadataLocation(file);
    }

    /// The snapshots that a commit has made or built on keep their manifest lists, which would pile up from commit to commit.
    private static List<Snapshot> withoutManifests(@Nullable TableMetadata base, TableMetadata updated)
    {
        Set<Long> heads = base == null ? Set.of() : base.refs().values().stream().map(SnapshotRef::snapshotId).collect(toImmutableSet());
        return updated.snapshots().stream()
                .map(snapshot -> base == null || base.snapshot(snapshot.snapshotId()) == null || heads.contains(snapshot.snapshotId())
                        ? SnapshotParser.fromJson(SnapshotParser.toJson(snapshot))
                        : snapshot)
                .toList();
    }
}
