package io.serac.plugin.maintenance;

import io.airlift.slice.Slice;
import io.serac.planner.DeleteIndex;
import io.serac.planner.MatchIterator;
import io.serac.planner.Scan;
import io.serac.planner.manifest.EntryField;
import io.serac.planner.manifest.ManifestEntry;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

/// Walks the files of a snapshot.
public final class LiveFiles
{
    /// A Puffin file holds many deletion vectors.
    private record DeleteKey(Slice path, long offset)
    {
        static DeleteKey of(ManifestEntry delete)
        {
            return new DeleteKey(delete.path(), delete.number(EntryField.CONTENT_OFFSET));
        }
    }

    private LiveFiles() {}

    /// Closes the matches.
    public static void forEach(MatchIterator matches, Consumer<ManifestEntry> action)
    {
        try (matches) {
            matches.forEachRemaining(match -> IntStream.range(0, match.size()).mapToObj(match::entry).forEach(action));
        }
    }

    /// The delete files that apply to nothing once some data files are gone.
    ///
    /// @param scan has no filter
    public static List<ManifestEntry> unusedDeletes(Scan scan, Collection<ManifestEntry> removedFiles)
    {
        DeleteIndex index = scan.deletes();
        if (index.isEmpty()) {
            return List.of();
        }
        Set<Slice> removed = removedFiles.stream().map(ManifestEntry::path).collect(toImmutableSet());
        Set<DeleteKey> used = new HashSet<>();
        Map<List<ManifestEntry>, Long> oldestDataInScope = new IdentityHashMap<>();
        forEach(scan.dataFiles(List.of()), file -> {
            if (!removed.contains(file.path())) {
                positionDeletes(index, file).forEach(delete -> used.add(DeleteKey.of(delete)));
                index.equalityScopes(file.partition(), file.dataSequenceNumber()).forEach(scope -> oldestDataInScope.merge(scope, file.dataSequenceNumber(), Math::min));
            }
        });
        oldestDataInScope.forEach((scope, oldest) -> scope.stream().filter(delete -> delete.dataSequenceNumber() > oldest).forEach(delete -> used.add(DeleteKey.of(delete))));

        List<ManifestEntry> unused = new ArrayList<>();
        forEach(scan.deleteFiles(List.of()), delete -> {
            if (!used.contains(DeleteKey.of(delete))) {
                unused.add(delete);
            }
        });
        return unused;
    }

    public static Stream<ManifestEntry> positionDeletes(DeleteIndex index, ManifestEntry file)
    {
        return Stream.concat(
                index.ownDeletes(file).stream(),
                index.hasSharedPositionDeletes(file) ? index.sharedPositionDeletes(file.path(), file.partition(), file.dataSequenceNumber()) : Stream.empty());
    }
}
