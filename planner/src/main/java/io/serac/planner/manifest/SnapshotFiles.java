package io.serac.planner.manifest;

import io.serac.planner.schema.Layout;
import io.trino.spi.TrinoException;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.JsonUtil;
import org.jspecify.annotations.Nullable;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static io.serac.common.SeracErrorCode.ICEBERG_INVALID_METADATA;

/// All that is needed to find a snapshot's files, on the coordinator or on a worker.
///
/// @param tableIdentity separates cache entries of tables that reuse file names
/// @param inlineManifests what early version 1 snapshots have in place of a manifest list
public record SnapshotFiles(
        String tableIdentity,
        OptionalLong snapshotId,
        Optional<String> manifestList,
        Optional<ListSummary> listSummary,
        List<String> inlineManifests,
        Map<Integer, Layout> layouts)
{
    /// @param snapshot null for a table that was never written to
    /// @param schema the one that the scan's columns come from
    public static SnapshotFiles of(String tableIdentity, TableMetadata metadata, @Nullable Snapshot snapshot, Schema schema)
    {
        Map<Integer, Layout> layouts = metadata.specs().stream().collect(toImmutableMap(PartitionSpec::specId, spec -> Layout.of(spec, schema, metadata)));
        SnapshotFiles empty = new SnapshotFiles(tableIdentity, OptionalLong.empty(), Optional.empty(), Optional.empty(), List.of(), layouts);
        return snapshot == null ? empty : empty.at(metadata, snapshot);
    }

    /// Another snapshot of the same table, under the same layouts.
    public SnapshotFiles at(TableMetadata metadata, Snapshot snapshot)
    {
        Optional<String> manifestList = Optional.ofNullable(snapshot.manifestListLocation());
        List<String> inlineManifests = manifestList.isPresent()
                ? List.of()
                : JsonUtil.parse(SnapshotParser.toJson(snapshot), json -> JsonUtil.getStringList("manifests", json));
        return new SnapshotFiles(tableIdentity, OptionalLong.of(snapshot.snapshotId()), manifestList, manifestList.map(_ -> ListSummary.of(metadata, snapshot)), inlineManifests, layouts);
    }

    public Layout layout(int specId)
    {
        Layout layout = layouts.get(specId);
        if (layout == null) {
            throw new TrinoException(ICEBERG_INVALID_METADATA, "Manifest list %s names partition spec %s, which the table lacks".formatted(manifestList.orElse("(inline)"), specId));
        }
        return layout;
    }
}
