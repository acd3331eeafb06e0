package io.serac.plugin.maintenance.rewrite;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import com.google.inject.Inject;
import io.airlift.slice.Slices;
import io.serac.catalog.CatalogErrors;
import io.serac.plugin.commit.Commits;
import io.serac.plugin.commit.Updates;
import io.serac.plugin.execute.Invocation;
import io.serac.plugin.execute.TableProcedure;
import io.serac.plugin.maintenance.Arguments;
import io.serac.plugin.table.WriteProperties;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.session.PropertyMetadata;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.RewriteManifests;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;

import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.concurrent.ExecutorService;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

/// `optimize_manifests([dry_run])`: regroups the data manifests so that each has a range of partitions.
public record OptimizeManifests(Commits commits, ExecutorService executor)
        implements TableProcedure.Local
{
    /// Each range has a manifest open until the end.
    private static final int MAX_RANGES = 200;

    @SuppressWarnings("unchecked")
    private static final Comparator<Iterable<Object>> PARTITION_ORDER = com.google.common.collect.Comparators.lexicographical(
            Comparator.<Object>nullsFirst((left, right) -> ((Comparable<Object>) left).compareTo(right)));

    @Inject
    public OptimizeManifests {}

    @Override
    public List<PropertyMetadata<?>> arguments()
    {
        return List.of(Arguments.DRY_RUN);
    }

    @Override
    public void checkAccess(ConnectorAccessControl accessControl, Invocation invocation)
    {
        accessControl.checkCanInsertIntoTable(null, invocation.table().name(), Optional.empty());
    }

    @Override
    public Map<String, Long> run(Invocation invocation)
    {
        return commits.commitAndGet(invocation.table(), transaction -> {
            Table table = transaction.table();
            long targetBytes = new WriteProperties(invocation.table().name(), table.properties())
                    .positive(TableProperties.MANIFEST_TARGET_SIZE_BYTES)
                    .orElse(TableProperties.MANIFEST_TARGET_SIZE_BYTES_DEFAULT);
            List<ManifestFile> all = table.currentSnapshot() == null ? List.of() : table.currentSnapshot().allManifests(table.io());
            Map<Integer, List<ManifestFile>> bySpec = all.stream()
                    .filter(manifest -> manifest.content() == ManifestContent.DATA)
                    .collect(Collectors.groupingBy(ManifestFile::partitionSpecId, HashMap::new, Collectors.toList()));
            bySpec.values().removeIf(manifests -> manifests.size() == 1 && manifests.getFirst().length() <= targetBytes);
            List<ManifestFile> rewritten = bySpec.values().stream().flatMap(List::stream).toList();
            Map<Integer, NavigableSet<List<Object>>> rangeStarts = ImmutableMap.copyOf(Maps.transformValues(bySpec, manifests -> rangeStarts(table, manifests, targetBytes)));

            long added = rangeStarts.values().stream().mapToLong(starts -> starts.size()).sum();
            if (!rewritten.isEmpty() && !Arguments.dryRun(invocation)) {
                RewriteManifests update = transaction.rewriteManifests()
                        .rewriteIf(manifest -> bySpec.containsKey(manifest.partitionSpecId()))
                        .clusterBy(file -> requireNonNull(rangeStarts.get(file.specId())).floor(key(file.partition())));
                Updates.commit(transaction, SnapshotRef.MAIN_BRANCH, update, invocation.session(), executor);
                added = Long.parseLong(table.currentSnapshot().summary().get(SnapshotSummary.CREATED_MANIFESTS_COUNT));
            }
            return ImmutableMap.of(
                    "rewritten_manifests_count", (long) rewritten.size(),
                    "added_manifests_count", added,
                    "kept_manifests_count", (long) all.size() - rewritten.size(),
                    "processed_manifest_entries_count", liveEntries(rewritten));
        });
    }

    /// Cuts one spec's partitions into ranges with about as many files each. The first start sorts before any partition.
    private static NavigableSet<List<Object>> rangeStarts(Table table, List<ManifestFile> manifests, long targetBytes)
    {
        NavigableSet<List<Object>> starts = new TreeSet<>(PARTITION_ORDER);
        starts.add(List.of());
        long ranges = Math.min(MAX_RANGES, Math.ceilDiv(manifests.stream().mapToLong(ManifestFile::length).sum(), targetBytes));
        if (ranges > 1) {
            Multiset<List<Object>> partitions = TreeMultiset.create(PARTITION_ORDER);
            for (ManifestFile manifest : manifests) {
                CatalogErrors.onFile("read", manifest.path(), () -> {
                    try (ManifestReader<DataFile> files = ManifestFiles.read(manifest, table.io(), table.specs()).select(List.of("partition"))) {
                        return Iterables.addAll(partitions, Iterables.transform(files, file -> key(file.partition())));
                    }
                });
            }
            long filesPerRange = Math.ceilDiv(partitions.size(), ranges);
            long inRange = 0;
            for (Multiset.Entry<List<Object>> partition : partitions.entrySet()) {
                if (inRange >= filesPerRange) {
                    starts.add(partition.getElement());
                    inRange = 0;
                }
                inRange += partition.getCount();
            }
        }
        return starts;
    }

    /// A copy, since readers reuse their tuples.
    private static List<Object> key(StructLike partition)
    {
        return IntStream.range(0, partition.size())
                .mapToObj(index -> switch (partition.get(index, Object.class)) {
                    case null -> null;
                    case CharSequence text -> text.toString();
                    case ByteBuffer bytes -> Slices.wrappedHeapBuffer(bytes).copy();
                    case Object value -> value;
                })
                .toList();
    }

    private static long liveEntries(List<ManifestFile> manifests)
    {
        return manifests.stream().mapToLong(manifest -> requireNonNullElse(manifest.addedFilesCount(), 0) + requireNonNullElse(manifest.existingFilesCount(), 0)).sum();
    }
}
