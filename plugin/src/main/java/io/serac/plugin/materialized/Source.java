package io.serac.plugin.materialized;

import io.serac.plugin.table.TableVersion;
import io.trino.spi.connector.SchemaTableName;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Types.NestedField;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;

import static java.util.Objects.requireNonNullElse;

/// A table as a refresh read it.
///
/// @param uuid absent, like the schema's id, if the bundled connector did the refresh
public record Source(SchemaTableName table, Optional<String> uuid, Optional<String> ref, OptionalLong snapshotId, OptionalInt schemaId)
{
    static Source of(TableVersion version, TableMetadata metadata)
    {
        return new Source(version.name(), Optional.ofNullable(metadata.uuid()), version.ref(), version.files().snapshotId(), OptionalInt.of(version.schema().schemaId()));
    }

    boolean hasSameRows(TableMetadata now)
    {
        SnapshotRef head = now.ref(ref.orElse(SnapshotRef.MAIN_BRANCH));
        return snapshotId.equals(head == null ? OptionalLong.empty() : OptionalLong.of(head.snapshotId()));
    }

    /// Whether each column's name still means what it did. Dropping or renaming a column makes no snapshot.
    boolean hasSameColumns(TableMetadata now)
    {
        Snapshot snapshot = now.snapshot(snapshotId.orElse(-1));
        Schema then = now.schemasById().get(schemaId.orElse(snapshot == null ? now.currentSchemaId() : requireNonNullElse(snapshot.schemaId(), now.currentSchemaId())));
        return uuid.map(known -> known.equals(now.uuid())).orElse(true) && then != null && then.columns().stream().allMatch(column ->
                now.schema().asStruct().field(column.fieldId()) instanceof NestedField current && current.name().equals(column.name()) && current.type().equals(column.type()));
    }

    /// When the main branch moved on from the snapshot, if the table still knows.
    Optional<Instant> supersededAt(TableMetadata now)
    {
        return now.snapshotLog().stream()
                .filter(_ -> ref.isEmpty())
                .dropWhile(entry -> !snapshotId.equals(OptionalLong.of(entry.snapshotId())))
                .skip(1)
                .findFirst()
                .map(entry -> Instant.ofEpochMilli(entry.timestampMillis()));
    }

    /// The appends that lead from here to a later read of the table. Empty unless they are all that changed its rows.
    Optional<List<Snapshot>> appendsUntil(Source later, TableMetadata now)
    {
        if (!table.equals(later.table) || snapshotId.isEmpty() || later.snapshotId.isEmpty() || !hasSameColumns(now)) {
            return Optional.empty();
        }
        List<Snapshot> appends = new ArrayList<>();
        for (long id = later.snapshotId.getAsLong(); id != snapshotId.getAsLong(); ) {
            Snapshot snapshot = now.snapshot(id);
            // Without a manifest list, nothing says which manifests a snapshot wrote
            if (snapshot == null || snapshot.parentId() == null || snapshot.manifestListLocation() == null) {
                return Optional.empty();
            }
            if (DataOperations.APPEND.equals(snapshot.operation())) {
                appends.add(snapshot);
            }
            else if (!DataOperations.REPLACE.equals(snapshot.operation())) {
                return Optional.empty();
            }
            id = snapshot.parentId();
        }
        return Optional.of(appends);
    }
}
