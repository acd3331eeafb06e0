package io.serac.plugin.write.statistics;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import io.airlift.log.Logger;
import io.serac.catalog.CatalogErrors;
import io.serac.planner.schema.IcebergTypes;
import io.serac.planner.summary.ScanStatistics;
import io.serac.plugin.commit.Commits;
import io.trino.spi.TrinoException;
import org.apache.datasketches.theta.CompactThetaSketch;
import org.apache.iceberg.BlobMetadata;
import org.apache.iceberg.GenericBlobMetadata;
import org.apache.iceberg.GenericStatisticsFile;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.StatisticsFile;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.puffin.Blob;
import org.apache.iceberg.puffin.Puffin;
import org.apache.iceberg.puffin.PuffinReader;
import org.apache.iceberg.puffin.PuffinWriter;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.serac.common.SeracErrorCode.ICEBERG_WRITER_CLOSE_ERROR;
import static java.util.Objects.requireNonNull;
import static org.apache.iceberg.puffin.StandardBlobTypes.APACHE_DATASKETCHES_THETA_V1;

/// Gives snapshots their statistics files.
///
/// @param newFiles is told of each file before it is written
public record StatisticsFiles(Transaction transaction, Consumer<String> newFiles)
{
    private static final Logger log = Logger.get(StatisticsFiles.class);
    private static final long MAX_SMALL_WRITE_ROWS = 1000;
    private static final double MAX_HELD_GROWTH = 1.08;

    /// The columns whose counts a write on top of `parent` can keep right: all if it has no rows, and otherwise those that have a sketch.
    public static List<Integer> maintainedColumns(TableMetadata table, @Nullable Snapshot parent)
    {
        Set<Integer> sketched = latest(table, parent).stream()
                .flatMap(file -> file.blobMetadata().stream())
                .filter(blob -> isSketch(blob.type(), blob.fields()))
                .map(blob -> blob.fields().getFirst())
                .collect(toImmutableSet());
        return table.schema().columns().stream()
                .filter(column -> isCounted(column) && (isEmpty(parent) || sketched.contains(column.fieldId())))
                .map(NestedField::fieldId)
                .toList();
    }

    static boolean isCounted(NestedField column)
    {
        return IcebergTypes.primitiveToTrino(column.type()).filter(IcebergTypes::isPrimitive).isPresent();
    }

    /// Adds the values of the rows that `snapshot` brought to the sketches of its ancestors.
    /// A small write gets no file until some count has grown enough to matter; its values wait in `memory` for the next one.
    ///
    /// @param onlyRows whether the snapshot has no other rows
    public void extend(String branch, Snapshot snapshot, Sketches added, boolean onlyRows, HeldSketches memory)
    {
        Snapshot parent = onlyRows || snapshot.parentId() == null ? null : metadata().snapshot(snapshot.parentId());
        String key = "%s %s %s".formatted(metadata().uuid(), transaction.table().name(), branch);
        if (added.byField().isEmpty()) {
            return;
        }
        if (isEmpty(parent)) {
            memory.forget(key);
            write(snapshot, added.byField(), List.of());
            return;
        }
        Optional<StatisticsFile> file = latest(metadata(), parent);
        if (file.isEmpty()) {
            return;
        }
        HeldSketches.Entry known = memory.get(key, file.orElseThrow().path(), () -> read(file));
        Map<Integer, CompactThetaSketch> fresh = new TreeMap<>(known.held());
        added.byField().forEach((id, values) -> fresh.merge(id, values, Sketches::union));
        fresh.keySet().retainAll(known.stored().keySet());
        if (fresh.isEmpty()) {
            return;
        }
        Map<Integer, CompactThetaSketch> sketches = ImmutableMap.copyOf(Maps.transformEntries(fresh, (id, values) -> Sketches.union(requireNonNull(known.stored().get(id)), requireNonNull(values))));
        boolean grown = sketches.entrySet().stream()
                .anyMatch(sketch -> sketch.getValue().getEstimate() > MAX_HELD_GROWTH * requireNonNull(known.stored().get(sketch.getKey())).getEstimate());
        if (grown || PropertyUtil.propertyAsLong(snapshot.summary(), SnapshotSummary.ADDED_RECORDS_PROP, 0) > MAX_SMALL_WRITE_ROWS) {
            write(snapshot, sketches, known.blobs());
        }
        else {
            memory.hold(key, known, fresh);
        }
    }

    /// Sets the sketches of some columns, and keeps the others.
    public void replace(Snapshot snapshot, Sketches sketches)
    {
        write(snapshot, sketches.byField(), read(latest(metadata(), snapshot)));
    }

    /// @param earlier blobs that stay, unless a sketch replaces them or their column is gone
    private void write(Snapshot snapshot, Map<Integer, CompactThetaSketch> sketches, List<Blob> earlier)
    {
        String path = ((HasTableOperations) transaction.table()).operations().metadataFileLocation("%s-%s.stats".formatted(snapshot.snapshotId(), UUID.randomUUID()));
        newFiles.accept(path);
        int entries = Sketches.entriesFor(sketches.size());
        PuffinWriter writer = Puffin.write(transaction.table().io().newOutputFile(path)).createdBy("Serac").build();
        try (writer) {
            earlier.stream()
                    .filter(blob -> !isSketch(blob.type(), blob.inputFields()) || !sketches.containsKey(blob.inputFields().getFirst()))
                    .filter(blob -> blob.inputFields().stream().allMatch(id -> metadata().schema().findField(id) != null))
                    // Writing uses a buffer up, and these may be written again
                    .forEach(blob -> writer.add(new Blob(blob.type(), blob.inputFields(), blob.snapshotId(), blob.sequenceNumber(), blob.blobData().duplicate(), null, blob.properties())));
            // Hashes do not compress
            sketches.forEach((id, sketch) -> writer.add(new Blob(
                    APACHE_DATASKETCHES_THETA_V1,
                    List.of(id),
                    snapshot.snapshotId(),
                    snapshot.sequenceNumber(),
                    ByteBuffer.wrap(Sketches.trimmed(sketch, entries).toByteArray()),
                    null,
                    Map.of("ndv", Long.toString((long) sketch.getEstimate())))));
        }
        catch (IOException e) {
            throw new TrinoException(ICEBERG_WRITER_CLOSE_ERROR, "Cannot write statistics file %s: %s".formatted(path, e.getMessage()), e);
        }
        List<BlobMetadata> blobs = writer.writtenBlobsMetadata().stream().map(GenericBlobMetadata::from).toList();
        transaction.updateStatistics().setStatistics(new GenericStatisticsFile(snapshot.snapshotId(), path, writer.fileSize(), writer.footerSize(), blobs)).commit();
    }

    /// Counts only guide the optimizer, so a lost file must not stop a write. `ANALYZE` brings them back.
    private List<Blob> read(Optional<StatisticsFile> statistics)
    {
        if (statistics.isEmpty()) {
            return List.of();
        }
        StatisticsFile file = statistics.orElseThrow();
        try (PuffinReader reader = Puffin.read(transaction.table().io().newInputFile(file.path(), file.fileSizeInBytes())).withFileSize(file.fileSizeInBytes()).build()) {
            return Streams.stream(reader.readAll(reader.fileMetadata().blobs()))
                    .map(blob -> new Blob(blob.first().type(), blob.first().inputFields(), blob.first().snapshotId(), blob.first().sequenceNumber(), blob.second(), null, blob.first().properties()))
                    .toList();
        }
        catch (IOException | RuntimeException e) {
            log.warn("Cannot read statistics file %s: %s", file.path(), CatalogErrors.describe(e));
            return List.of();
        }
    }

    private TableMetadata metadata()
    {
        return Commits.metadata(transaction);
    }

    private static Optional<StatisticsFile> latest(TableMetadata table, @Nullable Snapshot snapshot)
    {
        return snapshot == null ? Optional.empty() : ScanStatistics.statisticsFile(table, snapshot.snapshotId());
    }

    private static boolean isEmpty(@Nullable Snapshot snapshot)
    {
        return snapshot == null || (snapshot.summary() != null && "0".equals(snapshot.summary().get(SnapshotSummary.TOTAL_RECORDS_PROP)));
    }

    static boolean isSketch(String blobType, List<Integer> fields)
    {
        return blobType.equals(APACHE_DATASKETCHES_THETA_V1) && fields.size() == 1;
    }
}
