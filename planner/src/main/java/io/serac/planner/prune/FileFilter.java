package io.serac.planner.prune;

import io.serac.common.filter.Filter;
import io.serac.common.filter.Filter.And;
import io.serac.common.filter.Filter.Leaf;
import io.serac.common.filter.Filter.Or;
import io.serac.planner.manifest.ColumnMetrics;
import io.serac.planner.manifest.Manifest;
import io.serac.planner.manifest.ManifestRef;
import io.serac.planner.manifest.SnapshotFiles;
import io.serac.planner.schema.Column;
import io.serac.planner.schema.HiddenColumn;
import io.serac.planner.schema.IcebergTypes;
import io.serac.planner.schema.Layout;
import io.serac.planner.schema.Partition;

import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.airlift.slice.Slices.utf8Slice;
import static java.util.Objects.requireNonNull;

/// A filter compiled for testing manifests and their entries, under any of the table's partition specs.
public final class FileFilter
{
    private final Filter<Column> filter;
    private final SnapshotFiles snapshot;
    private final boolean useMetrics;
    private final Map<Leaf<Column>, LeafTests> tests = new IdentityHashMap<>();

    private record LeafTests(BoundsTest bounds, Map<Integer, List<PartitionTest>> bySpec) {}

    private FileFilter(Filter<Column> filter, SnapshotFiles snapshot, boolean useMetrics)
    {
        this.filter = filter;
        this.snapshot = snapshot;
        this.useMetrics = useMetrics;
        filter.leaves().forEach(leaf -> tests.put(leaf, new LeafTests(new BoundsTest(leaf), new HashMap<>())));
    }

    public static FileFilter forDataFiles(Filter<Column> filter, SnapshotFiles snapshot)
    {
        return new FileFilter(filter, snapshot, true);
    }

    /// A delete file matters wherever its partition does. Its own path and metrics say nothing about the rows that it deletes.
    public static FileFilter forDeleteFiles(Filter<Column> filter, SnapshotFiles snapshot)
    {
        return new FileFilter(filter.rewrite(leaf -> leaf.column().hidden().isPresent() ? Filter.all() : leaf), snapshot, false);
    }

    /// Those of the columns for which manifests can have metrics.
    public static Set<Column> withMetrics(Stream<Column> columns)
    {
        return columns.filter(FileFilter::hasMetrics).collect(toImmutableSet());
    }

    public boolean mayMatch(ManifestRef manifest)
    {
        if (manifest.summaries().size() != snapshot.layout(manifest.specId()).fields().size()) {
            return true;
        }
        return mayMatch(filter, manifest);
    }

    /// The live entries that may have matching rows, each with the conjuncts that its rows must still be tested for.
    public ManifestMatch match(Manifest manifest)
    {
        List<Filter<Column>> conjuncts = filter.conjuncts();
        Verdicts[] verdicts = new Verdicts[conjuncts.size()];
        boolean whole = true;
        for (int conjunct = 0; conjunct < verdicts.length; conjunct++) {
            verdicts[conjunct] = test(conjuncts.get(conjunct), manifest);
            if (verdicts[conjunct].uniform() == Verdict.NONE) {
                return ManifestMatch.none(manifest);
            }
            whole &= verdicts[conjunct].uniform() == Verdict.ALL;
        }
        if (whole) {
            return ManifestMatch.whole(manifest);
        }
        return ManifestMatch.select(manifest, manifest.liveEntries(), (entry, _) -> {
            long residual = Residual.NOTHING;
            for (int conjunct = 0; conjunct < verdicts.length; conjunct++) {
                Verdict verdict = verdicts[conjunct].get(entry);
                if (verdict == Verdict.NONE) {
                    return ManifestMatch.REJECTED;
                }
                residual |= verdict == Verdict.SOME ? Residual.of(conjunct) : Residual.NOTHING;
            }
            return residual;
        });
    }

    /// Drops the entries in which this filter cannot match, and leaves the others' residuals as they are.
    public ManifestMatch narrow(ManifestMatch match)
    {
        if (filter.matchesAll() || match.size() == 0) {
            return match;
        }
        Verdicts verdicts = test(filter, match.manifest());
        return ManifestMatch.select(match.manifest(), match.entries(), (entry, index) -> verdicts.get(entry) == Verdict.NONE ? ManifestMatch.REJECTED : match.residual(index));
    }

    private boolean mayMatch(Filter<Column> term, ManifestRef manifest)
    {
        if (term instanceof Leaf<Column> leaf) {
            for (PartitionTest test : partitionTests(leaf, manifest.specId())) {
                if (!test.mayMatch(manifest.summaries())) {
                    return false;
                }
            }
            return true;
        }
        boolean isOr = term instanceof Or<Column>;
        for (Filter<Column> child : term instanceof Or<Column> or ? or.terms() : term.conjuncts()) {
            if (mayMatch(child, manifest) == isOr) {
                return isOr;
            }
        }
        return !isOr;
    }

    private Verdicts test(Filter<Column> term, Manifest manifest)
    {
        return switch (term) {
            case Leaf<Column> leaf -> testLeaf(leaf, manifest);
            case And<Column> and -> {
                Verdicts verdicts = Verdicts.all(Verdict.ALL);
                for (Filter<Column> child : and.terms()) {
                    verdicts = verdicts.and(() -> test(child, manifest));
                }
                yield verdicts;
            }
            case Or<Column> or -> {
                Verdicts verdicts = Verdicts.all(Verdict.NONE);
                for (Filter<Column> child : or.terms()) {
                    verdicts = verdicts.or(() -> test(child, manifest));
                }
                yield verdicts;
            }
        };
    }

    private Verdicts testLeaf(Leaf<Column> leaf, Manifest manifest)
    {
        Column column = leaf.column();
        if (column.id() == HiddenColumn.PATH.column().id()) {
            return Verdicts.each(entry -> Verdict.of(leaf.matches(manifest.entry(entry).path())));
        }
        if (column.id() == HiddenColumn.PARTITION.column().id()) {
            Layout layout = snapshot.layout(manifest.ref().specId());
            return byPartition(manifest, partition -> Verdict.of(leaf.matches(utf8Slice(layout.display(partition)))));
        }
        Verdicts verdicts = Verdicts.all(Verdict.SOME);
        for (PartitionTest test : partitionTests(leaf, manifest.ref().specId())) {
            verdicts = verdicts.orElse(() -> byPartition(manifest, test::test));
        }
        return useMetrics && hasMetrics(column) ? verdicts.orElse(() -> byMetrics(manifest.metrics(column), tests(leaf).bounds())) : verdicts;
    }

    private static Verdicts byPartition(Manifest manifest, Function<Partition, Verdict> test)
    {
        Verdict[] verdicts = new Verdict[manifest.partitions().size()];
        boolean uniform = verdicts.length > 0;
        for (int index = 0; index < verdicts.length; index++) {
            verdicts[index] = test.apply(manifest.partitions().get(index));
            uniform &= verdicts[index] == verdicts[0];
        }
        return uniform ? Verdicts.all(verdicts[0]) : Verdicts.each(entry -> verdicts[(int) manifest.partitionIndexes().get(entry)]);
    }

    private static Verdicts byMetrics(ColumnMetrics metrics, BoundsTest test)
    {
        Verdict overall = test.test(metrics.totals().bounds());
        return overall == Verdict.SOME ? Verdicts.each(entry -> test.test(metrics.bounds(entry))) : Verdicts.all(overall);
    }

    private List<PartitionTest> partitionTests(Leaf<Column> leaf, int specId)
    {
        LeafTests leafTests = tests(leaf);
        return leafTests.bySpec().computeIfAbsent(specId, _ -> PartitionTest.allFor(leaf, leafTests.bounds(), snapshot.layout(specId)));
    }

    private LeafTests tests(Leaf<Column> leaf)
    {
        return requireNonNull(tests.get(leaf));
    }

    public static boolean hasMetrics(Column column)
    {
        return column.hidden().isEmpty() && IcebergTypes.isPrimitive(column.type());
    }
}
