package io.serac.plugin.write.statistics;

import com.google.common.collect.Streams;
import io.airlift.log.Logger;
import io.serac.planner.schema.IcebergTypes;
import io.serac.plugin.commit.Commits;
import io.trino.spi.TrinoException;
import org.apache.datasketches.common.SketchesException;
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
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.serac.common.SeracErrorCode.ICEBERG_WRITER_CLOSE_ERROR;
import static org.apache.iceberg.puffin.StandardBlobTypes.APACHE_DATASKETCHES_THETA_V1;

/// Gives snapshots their statistics files.
///
/// @param newFiles is told of each file before it is written
public record StatisticsFiles(Transaction transaction, Consumer<String> newFiles)
{
    private static final Logger log = Logger.get(StatisticsFiles.class);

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
    ///
    /// @param onlyRows whether the snapshot has no other rows
    public void extend(Snapshot snapshot, Sketches added, boolean onlyRows)
    {
        Snapshot parent = onlyRows || snapshot.parentId() == null ? null : metadata().snapshot(snapshot.parentId());
        if (added.byField().isEmpty()) {
            return;
        }
        if (isEmpty(parent)) {
            write(snapshot, added.byField(), List.of());
            return;
        }
        Map<Integer, CompactThetaSketch> sketches = new TreeMap<>();
        List<Blob> others = new ArrayList<>();
        for (Blob blob : read(latest(metadata(), parent))) {
            if (isSketch(blob.type(), blob.inputFields()) && added.byField().get(blob.inputFields().getFirst()) instanceof CompactThetaSketch addition) {
                try {
                    sketches.put(blob.inputFields().getFirst(), Sketches.union(Sketches.parse(blob.blobData()), addition));
                }
                catch (SketchesException | IndexOutOfBoundsException e) {
                    log.warn(e, "Dropping a damaged distinct count of %s", transaction.table().name());
                }
            }
            else {
                others.add(blob);
            }
        }
        if (!sketches.isEmpty()) {
            write(snapshot, sketches, others);
        }
    }

    /// Sets the sketches of some columns, and keeps the others.
    public void replace(Snapshot snapshot, Sketches sketches)
    {
        write(snapshot, sketches.byField(), read(latest(metadata(), snapshot)).stream()
                .filter(blob -> !isSketch(blob.type(), blob.inputFields()) || !sketches.byField().containsKey(blob.inputFields().getFirst()))
                .toList());
    }

    private void write(Snapshot snapshot, Map<Integer, CompactThetaSketch> sketches, List<Blob> others)
    {
        String path = ((HasTableOperations) transaction.table()).operations().metadataFileLocation("%s-%s.stats".formatted(snapshot.snapshotId(), UUID.randomUUID()));
        newFiles.accept(path);
        PuffinWriter writer = Puffin.write(transaction.table().io().newOutputFile(path)).createdBy("Serac").build();
        try (writer) {
            others.stream().filter(blob -> blob.inputFields().stream().allMatch(id -> metadata().schema().findField(id) != null)).forEach(writer::add);
            // Hashes do not compress
            sketches.forEach((id, sketch) -> writer.add(new Blob(
                    APACHE_DATASKETCHES_THETA_V1,
                    List.of(id),
                    snapshot.snapshotId(),
                    snapshot.sequenceNumber(),
                    ByteBuffer.wrap(sketch.toByteArray()),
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
            log.warn(e, "Cannot read statistics file %s", file.path());
            return List.of();
        }
    }

    private TableMetadata metadata()
    {
        return Commits.metadata(transaction);
    }

    private static Optional<StatisticsFile> latest(TableMetadata table, @Nullable Snapshot snapshot)
    {
        if (snapshot == null || table.statisticsFiles().isEmpty()) {
            return Optional.empty();
        }
        Map<Long, StatisticsFile> bySnapshot = new HashMap<>();
        table.statisticsFiles().forEach(file -> bySnapshot.put(file.snapshotId(), file));
        return Streams.stream(SnapshotUtil.ancestorsOf(snapshot.snapshotId(), table::snapshot))
                .flatMap(ancestor -> Stream.ofNullable(bySnapshot.get(ancestor.snapshotId())))
                .findFirst();
    }

    private static boolean isEmpty(@Nullable Snapshot snapshot)
    {
        return snapshot == null || (snapshot.summary() != null && "0".equals(snapshot.summary().get(SnapshotSummary.TOTAL_RECORDS_PROP)));
    }

    private static boolean isSketch(String blobType, List<Integer> fields)
    {
        return blobType.equals(APACHE_DATASKETCHES_THETA_V1) && fields.size() == 1;
    }
}
