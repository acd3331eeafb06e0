package io.serac.plugin.write.change;

import com.google.common.collect.Lists;
import io.serac.plugin.commit.Updates;
import io.serac.plugin.write.WriteSession;
import io.serac.plugin.write.change.TableRows.Found;
import io.trino.spi.connector.ConnectorSession;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.util.DataFileSet;
import org.apache.iceberg.util.DeleteFileSet;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.stream.Stream;

import static java.util.Objects.requireNonNull;

/// Adds one snapshot to a transaction.
///
/// A file's earlier position deletes are merged into its new ones, so it has one delete file or vector of its own,
/// and a file with no row left is dropped.
public record SnapshotBuilder(ConnectorSession session, BranchHead head, DeleteWriter deleteWriter, ExecutorService executor)
{
    public Snapshot commit(List<DataFile> added, Removals removals, Map<String, String> summary)
    {
        SnapshotUpdate<?> update = removals.isEmpty() ? append(added) : removals.everything() ? replaceAll(added) : change(added, removals);
        update.toBranch(head.branch());
        summary.forEach(update::set);
        return Updates.commit(head.transaction(), head.branch(), update, session, executor);
    }

    private AppendFiles append(List<DataFile> added)
    {
        AppendFiles append = WriteSession.mergeManifests(session) ? head.transaction().newAppend() : head.transaction().newFastAppend();
        added.forEach(append::appendFile);
        return append;
    }

    private OverwriteFiles replaceAll(List<DataFile> added)
    {
        OverwriteFiles overwrite = head.transaction().newOverwrite().overwriteByRowFilter(Expressions.alwaysTrue());
        added.forEach(overwrite::addFile);
        return overwrite;
    }

    /// The validations asked of Iceberg start at the head, so they only make it fail if it cannot find a file to remove.
    private SnapshotUpdate<?> change(List<DataFile> added, Removals removals)
    {
        List<Found> dropped = new ArrayList<>(removals.files());
        List<Removals.Rows> thinned = new ArrayList<>();
        for (Removals.Rows rows : Parallel.map(removals.rows(), this::withEarlierDeletes, executor)) {
            if (rows.positions().rankLong(rows.file().entry().recordCount() - 1) == rows.file().entry().recordCount()) {
                dropped.add(rows.file());
            }
            else {
                thinned.add(rows);
            }
        }
        DataFileSet dataFiles = DataFileSet.of(Lists.transform(dropped, file -> ContentFiles.dataFile(head.metadata(), file.entry())));
        DeleteFileSet superseded = DeleteFileSet.of(Stream.concat(dropped.stream(), thinned.stream().map(Removals.Rows::file))
                .flatMap(file -> file.deletes().ownDeletes(file.entry()).stream())
                .map(delete -> ContentFiles.deleteFile(head.metadata(), delete))
                .toList());
        long headId = requireNonNull(head.snapshot()).snapshotId();
        if (thinned.isEmpty()) {
            OverwriteFiles overwrite = head.transaction().newOverwrite().deleteFiles(dataFiles, superseded).validateFromSnapshot(headId).validateNoConflictingData();
            added.forEach(overwrite::addFile);
            return overwrite;
        }
        RowDelta delta = head.transaction().newRowDelta().validateFromSnapshot(headId).validateDeletedFiles();
        (head.metadata().formatVersion() < 3 ? Parallel.map(thinned, deleteWriter::writePositionFile, executor) : deleteWriter.writeVectors(thinned)).forEach(delta::addDeletes);
        added.forEach(delta::addRows);
        dataFiles.forEach(delta::removeRows);
        superseded.forEach(delta::removeDeletes);
        return delta;
    }

    private Removals.Rows withEarlierDeletes(Removals.Rows rows)
    {
        Roaring64NavigableMap merged = head.rows().deletedPositions(rows.file());
        long earlier = merged.getLongCardinality();
        merged.or(rows.positions());
        ValidationException.check(merged.getLongCardinality() == earlier + rows.positions().getLongCardinality(), "the same rows of file %s were deleted or updated", rows.file().path());
        return new Removals.Rows(rows.file(), merged);
    }
}
