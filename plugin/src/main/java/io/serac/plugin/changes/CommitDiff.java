package io.serac.plugin.changes;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import io.serac.planner.DeleteIndex;
import io.serac.planner.ManifestIterator;
import io.serac.planner.Scan;
import io.serac.planner.manifest.EntryField;
import io.serac.planner.manifest.ManifestEntry;
import io.serac.planner.manifest.ManifestRef;
import io.serac.planner.prune.Residual;
import io.serac.planner.split.ScanFile;
import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

/// The data files in which a snapshot's rows may differ from its parent's. It compares the two states, so it does not depend on how a writer marked its entries.
final class CommitDiff
{
    /// A delete file, or one vector in a Puffin file. The same file committed again is a new delete.
    private record DeleteId(String path, long offset, long sequenceNumber)
    {
        static DeleteId of(ManifestEntry delete)
        {
            return new DeleteId(delete.path().toStringUtf8(), delete.number(EntryField.CONTENT_OFFSET), delete.dataSequenceNumber());
        }
    }

    private record FileId(String path, long sequenceNumber)
    {
        static FileId of(ManifestEntry file)
        {
            return new FileId(file.path().toStringUtf8(), file.dataSequenceNumber());
        }
    }

    /// The files whose live rows in one snapshot may be missing from the other.
    ///
    /// @param counterparts by path, those of the files that the other snapshot has too, with its deletes
    record Rows(List<ScanFile> files, Map<String, ScanFile> counterparts)
    {
        private Rows()
        {
            this(new ArrayList<>(), new HashMap<>());
        }

        private void add(ManifestEntry file, Scan own, @Nullable Scan other)
        {
            files.add(ScanFile.of(file, Residual.NOTHING, own.deletes()));
            if (other != null) {
                counterparts.put(files.getLast().file().path(), ScanFile.of(file, Residual.NOTHING, other.deletes()));
            }
        }
    }

    private final Rows deleted = new Rows();
    private final Rows inserted = new Rows();

    CommitDiff(Scan before, Scan after)
    {
        Map<FileId, ManifestEntry> oldFiles = entriesOnlyIn(before, after, false, FileId::of);
        Map<FileId, ManifestEntry> newFiles = entriesOnlyIn(after, before, false, FileId::of);
        Set<FileId> added = Sets.difference(newFiles.keySet(), oldFiles.keySet());
        Maps.filterKeys(oldFiles, id -> !newFiles.containsKey(id)).values().forEach(file -> deleted.add(file, before, null));
        Maps.filterKeys(newFiles, added::contains).values().forEach(file -> inserted.add(file, after, null));

        Set<DeleteId> oldDeletes = entriesOnlyIn(before, after, true, DeleteId::of).keySet();
        Set<DeleteId> newDeletes = entriesOnlyIn(after, before, true, DeleteId::of).keySet();
        if (oldDeletes.equals(newDeletes)) {
            return;
        }
        Deletes dropped = new Deletes(before.deletes(), Sets.difference(oldDeletes, newDeletes).immutableCopy());
        Deletes fresh = new Deletes(after.deletes(), Sets.difference(newDeletes, oldDeletes).immutableCopy());
        forEachLive(after, after.manifests().stream().filter(manifest -> !manifest.deletes()), file -> {
            if (added.contains(FileId.of(file))) {
                return;
            }
            boolean freshOwn = fresh.own(file);
            if (freshOwn || fresh.positions(file) || fresh.equalities(file)) {
                deleted.add(file, before, after);
            }
            // A file's new position deletes include those that they replace
            if ((!freshOwn && (dropped.own(file) || dropped.positions(file))) || dropped.equalities(file)) {
                inserted.add(file, after, before);
            }
        });
    }

    Rows deleted()
    {
        return deleted;
    }

    Rows inserted()
    {
        return inserted;
    }

    /// Tells whether any of some delete files applies to a data file.
    private record Deletes(DeleteIndex index, Set<DeleteId> ids, Map<List<?>, Boolean> equalitiesByScope)
    {
        Deletes(DeleteIndex index, Set<DeleteId> ids)
        {
            this(index, ids, new HashMap<>());
        }

        boolean own(ManifestEntry file)
        {
            return any(index.ownDeletes(file).stream());
        }

        boolean positions(ManifestEntry file)
        {
            return any(index.sharedPositionDeletes(file.path(), file.partition(), file.dataSequenceNumber()));
        }

        boolean equalities(ManifestEntry file)
        {
            long sequenceNumber = file.dataSequenceNumber();
            return equalitiesByScope.computeIfAbsent(List.of(file.partition(), sequenceNumber), _ -> any(index.equalityScopes(file.partition(), sequenceNumber).stream()
                    .flatMap(List::stream)
                    .filter(delete -> delete.dataSequenceNumber() > sequenceNumber)));
        }

        private boolean any(Stream<ManifestEntry> deletes)
        {
            return !ids.isEmpty() && deletes.map(DeleteId::of).anyMatch(ids::contains);
        }
    }

    /// The live entries of the manifests that one snapshot has and the other lacks.
    private static <K> Map<K, ManifestEntry> entriesOnlyIn(Scan scan, Scan other, boolean deletes, Function<ManifestEntry, K> id)
    {
        Set<String> shared = other.manifests().stream().map(ManifestRef::path).collect(toImmutableSet());
        Map<K, ManifestEntry> entries = new LinkedHashMap<>();
        forEachLive(scan, scan.manifests().stream().filter(manifest -> manifest.deletes() == deletes && !shared.contains(manifest.path())), entry -> entries.put(id.apply(entry), entry));
        return entries;
    }

    private static void forEachLive(Scan scan, Stream<ManifestRef> refs, Consumer<ManifestEntry> action)
    {
        try (ManifestIterator manifests = scan.load(refs.toList(), Set.of())) {
            Streams.stream(manifests).forEach(manifest -> Arrays.stream(manifest.liveEntries()).mapToObj(manifest::entry).forEach(action));
        }
    }
}
