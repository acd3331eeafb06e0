package io.serac.plugin.maintenance.rewrite;

import com.google.common.math.LongMath;
import io.serac.planner.manifest.SnapshotFiles;
import io.serac.planner.schema.Layout;
import io.serac.planner.schema.Partition;
import io.serac.plugin.write.change.TableRows.Found;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

import static java.util.Objects.requireNonNull;

/// Chooses the files to rewrite, and deals them into groups that are rewritten independently.
record FileGroups(SnapshotFiles snapshot, int currentSpecId, RewriteOptions options)
{
    /// A group that changes its spec writes to each partition that it meets, so larger groups leave fewer small files.
    private static final int TARGET_FILES_PER_MOVING_GROUP = 16;

    private record Transform(int sourceId, String name)
    {
        static List<Transform> of(Layout layout)
        {
            return layout.fields().stream().map(field -> new Transform(field.sourceId(), field.transform())).toList();
        }
    }

    List<List<Found>> of(List<Found> chosen)
    {
        List<Found> candidates = chosen.stream()
                .filter(file -> file.entry().fileSize() < options.smallBytes() || gainsAlone(file))
                .sorted(Comparator.comparingLong(file -> file.entry().dataSequenceNumber()))
                .toList();
        List<List<Found>> groups = new ArrayList<>();
        for (List<Found> related : bySharedFields(candidates)) {
            Collection<List<Found>> partitions = group(related, file -> file.entry().partition());
            if (related.stream().anyMatch(this::hasOldSpec)) {
                pack(partitions.stream().flatMap(List::stream).toList(), LongMath.saturatedMultiply(options.targetBytes(), TARGET_FILES_PER_MOVING_GROUP), groups);
            }
            else {
                partitions.forEach(files -> pack(files, options.targetBytes(), groups));
            }
        }
        groups.removeIf(group -> group.size() == 1 && !options.clustered() && !gainsAlone(group.getFirst()));
        // The longest work starts first
        groups.sort(Comparator.comparingLong(FileGroups::bytes).reversed());
        return groups;
    }

    static long bytes(List<Found> files)
    {
        return files.stream().mapToLong(file -> file.entry().fileSize()).sum();
    }

    private boolean gainsAlone(Found file)
    {
        return options.rewriteAll() || hasOldSpec(file) || file.entry().fileSize() > options.largeBytes() || file.deletes().hasDeletes(file.entry());
    }

    private boolean hasOldSpec(Found file)
    {
        return file.entry().partition().specId() != currentSpecId;
    }

    /// Files that differ in a field which all their specs and the current one have can never write to the same partition.
    private Collection<List<Found>> bySharedFields(List<Found> files)
    {
        Map<Integer, List<Transform>> specs = new HashMap<>();
        files.forEach(file -> specs.computeIfAbsent(file.entry().partition().specId(), id -> Transform.of(snapshot.layout(id))));
        List<Transform> shared = new ArrayList<>(Transform.of(snapshot.layout(currentSpecId)));
        specs.values().forEach(shared::retainAll);
        return group(files, file -> {
            Partition partition = file.entry().partition();
            return shared.stream().map(field -> partition.values().get(requireNonNull(specs.get(partition.specId())).indexOf(field))).toList();
        });
    }

    /// Neighbours in time stay together, which keeps the files' bounds narrow.
    private void pack(List<Found> files, long maxBytes, List<List<Found>> groups)
    {
        List<Found> group = new ArrayList<>();
        long bytes = 0;
        for (Found file : files) {
            if (!options.clustered() && !group.isEmpty() && bytes + file.entry().fileSize() > maxBytes) {
                groups.add(group);
                group = new ArrayList<>();
                bytes = 0;
            }
            group.add(file);
            bytes += file.entry().fileSize();
        }
        groups.add(group);
    }

    private static Collection<List<Found>> group(List<Found> files, Function<Found, Object> key)
    {
        return files.stream().collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList())).values();
    }
}
