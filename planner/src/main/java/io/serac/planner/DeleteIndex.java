package io.serac.planner;

import com.google.common.collect.Iterables;
import io.airlift.slice.Slice;
import io.serac.common.filter.Filter;
import io.serac.planner.manifest.Bounds;
import io.serac.planner.manifest.ManifestEntry;
import io.serac.planner.manifest.SnapshotFiles;
import io.serac.planner.prune.BoundsTest;
import io.serac.planner.prune.ManifestMatch;
import io.serac.planner.prune.Verdict;
import io.serac.planner.schema.Column;
import io.serac.planner.schema.Partition;
import io.trino.spi.TrinoException;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

import static io.serac.common.SeracErrorCode.ICEBERG_INVALID_METADATA;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.Comparator.comparingLong;
import static org.apache.iceberg.MetadataColumns.DELETE_FILE_PATH;

/// Finds the delete files that apply to a data file, by the specification's rules of scope and sequence number.
///
/// Position deletes apply to data of the same or an older sequence number, equality deletes only to older data.
/// Both stay within their partition, except that equality deletes of an unpartitioned spec reach every file.
public final class DeleteIndex
{
    /// The column of a position delete file that names the data file.
    public static final Column DELETED_PATH = new Column(DELETE_FILE_PATH.fieldId(), List.of(), DELETE_FILE_PATH.name(), VARCHAR);

    private static final Partition GLOBAL = new Partition(-1, List.of());
    private static final Comparator<ManifestEntry> NEWEST_FIRST = comparingLong(ManifestEntry::dataSequenceNumber).reversed();

    private final Map<Slice, List<ManifestEntry>> positionsByPath = new HashMap<>();
    private final Map<Partition, List<ManifestEntry>> positionsByPartition = new HashMap<>();
    private final Map<Partition, List<ManifestEntry>> equalities = new HashMap<>();

    DeleteIndex(SnapshotFiles snapshot, Iterator<ManifestMatch> matches)
    {
        matches.forEachRemaining(match -> {
            boolean unpartitioned = snapshot.layout(match.manifest().ref().specId()).unpartitioned();
            for (int index = 0; index < match.size(); index++) {
                ManifestEntry delete = match.entry(index);
                if (delete.content() == FileContent.EQUALITY_DELETES) {
                    add(equalities, unpartitioned ? GLOBAL : delete.partition(), delete);
                }
                else {
                    onlyTarget(delete).ifPresentOrElse(path -> add(positionsByPath, path, delete), () -> add(positionsByPartition, delete.partition(), delete));
                }
            }
        });
        Iterables.concat(positionsByPartition.values(), equalities.values()).forEach(deletes -> deletes.sort(NEWEST_FIRST));
    }

    public boolean isEmpty()
    {
        return positionsByPath.isEmpty() && positionsByPartition.isEmpty() && equalities.isEmpty();
    }

    public boolean hasDeletes(ManifestEntry file)
    {
        if (isEmpty()) {
            return false;
        }
        return !ownDeletes(file).isEmpty() || hasSharedPositionDeletes(file) || hasEqualityDeletes(file);
    }

    /// The file's deletion vector or, if it has none, the position delete files that name only this file.
    public List<ManifestEntry> ownDeletes(ManifestEntry file)
    {
        List<ManifestEntry> candidates = positionsByPath.isEmpty() ? null : positionsByPath.get(file.path());
        if (candidates == null) {
            return List.of();
        }
        List<ManifestEntry> deletes = candidates.stream().filter(delete -> delete.dataSequenceNumber() >= file.dataSequenceNumber()).toList();
        List<ManifestEntry> vectors = deletes.stream().filter(DeleteIndex::isVector).toList();
        return vectors.isEmpty() ? deletes : vectors;
    }

    /// Whether [#sharedPositionDeletes] must be applied. A deletion vector replaces them.
    public boolean hasSharedPositionDeletes(ManifestEntry file)
    {
        return !positionsByPartition.isEmpty()
                && sharedPositionDeletes(file.path(), file.partition(), file.dataSequenceNumber()).findAny().isPresent()
                && ownDeletes(file).stream().noneMatch(DeleteIndex::isVector);
    }

    /// The position delete files that cover several data files, and may cover this one.
    public Stream<ManifestEntry> sharedPositionDeletes(Slice path, Partition partition, long sequenceNumber)
    {
        return positionsByPartition.getOrDefault(partition, List.of()).stream()
                .takeWhile(delete -> delete.dataSequenceNumber() >= sequenceNumber)
                .filter(delete -> {
                    Bounds paths = delete.bounds(DELETED_PATH);
                    return !(paths.low() instanceof Slice low && path.compareTo(low) < 0) && !(paths.high() instanceof Slice high && path.compareTo(high) > 0);
                });
    }

    public boolean hasEqualityDeletes(ManifestEntry file)
    {
        return !equalities.isEmpty() && !equalityScopes(file.partition(), file.dataSequenceNumber()).isEmpty();
    }

    /// The equality delete files of each scope (global, then the partition's) that has one for a data file of this age.
    /// A scope's list is newest first and the same instance for all its data files, so it may end with files too old to apply.
    public List<List<ManifestEntry>> equalityScopes(Partition partition, long sequenceNumber)
    {
        return Stream.of(GLOBAL, partition)
                .map(scope -> equalities.getOrDefault(scope, List.of()))
                .filter(deletes -> !deletes.isEmpty() && deletes.getFirst().dataSequenceNumber() > sequenceNumber)
                .toList();
    }

    /// Whether an equality delete file may remove a row that passes the scan's filter. Only the bounds of its keys can tell.
    public static boolean mayDeleteMatch(ManifestEntry delete, Filter<Column> filter)
    {
        List<Integer> keys = delete.equalityIds();
        return !filter.rewrite(leaf -> Filter.constant(!keys.contains(leaf.column().id())
                || !delete.manifest().metrics().containsKey(leaf.column())
                || new BoundsTest(leaf).test(delete.bounds(leaf.column())) != Verdict.NONE)).matchesNone();
    }

    private static boolean isVector(ManifestEntry delete)
    {
        return delete.format() == FileFormat.PUFFIN;
    }

    private static Optional<Slice> onlyTarget(ManifestEntry delete)
    {
        Bounds paths = delete.bounds(DELETED_PATH);
        Optional<Slice> target = delete.referencedPath().or(() -> paths.low() instanceof Slice low && low.equals(paths.high()) ? Optional.of(low) : Optional.empty());
        if (target.isEmpty() && isVector(delete)) {
            throw new TrinoException(ICEBERG_INVALID_METADATA, "Manifest %s has a deletion vector that names no data file".formatted(delete.manifest().ref().path()));
        }
        return target;
    }

    private static <K> void add(Map<K, List<ManifestEntry>> index, K key, ManifestEntry delete)
    {
        index.computeIfAbsent(key, _ -> new ArrayList<>()).add(delete);
    }
}
