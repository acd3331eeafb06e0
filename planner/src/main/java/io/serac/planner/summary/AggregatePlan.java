package io.serac.planner.summary;

import io.serac.planner.MatchIterator;
import io.serac.planner.Scan;
import io.serac.planner.manifest.ManifestEntry;
import io.serac.planner.prune.ManifestMatch;
import io.serac.planner.prune.Residual;
import io.serac.planner.split.ScanFile;
import io.trino.spi.block.Block;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;

import static java.util.Objects.requireNonNull;

/// Aggregates answered from manifests as far as they can be, and the few files that must be read for the rest.
///
/// @param partials what [Accumulator] continues from
/// @param counted files whose counts are in the partials already, and which are read only for a minimum or maximum
/// @param uncounted files that are read for every aggregate
public record AggregatePlan(List<Block> partials, List<ScanFile> counted, List<ScanFile> uncounted)
{
    // One split reads what is left, so past this much an ordinary parallel scan is quicker
    private static final int MAX_FILES = 256;
    private static final long MAX_ROWS = 1_000_000;

    private record Leftover(ManifestEntry file, long residual, boolean counted) {}

    /// Empty if manifests leave too much to be read.
    public static Optional<AggregatePlan> of(Scan scan, List<Aggregate> aggregates)
    {
        List<Accumulator> accumulators = aggregates.stream().map(Accumulator::new).toList();
        List<Accumulator> counts = accumulators.stream().filter(Accumulator::counts).toList();
        List<Accumulator> extremes = accumulators.stream().filter(accumulator -> !accumulator.counts()).toList();
        Predicate<Leftover> needless = leftover -> (leftover.counted() || counts.isEmpty()) && extremes.stream().noneMatch(extreme -> extreme.mayImprove(leftover.file()));
        List<Leftover> leftovers = new ArrayList<>();
        boolean answeredAny = false;

        try (MatchIterator matches = scan.dataFiles(aggregates.stream().flatMap(aggregate -> aggregate.column().stream()).toList())) {
            while (matches.hasNext()) {
                ManifestMatch match = requireNonNull(matches.next());
                for (int index = 0; index < match.size(); index++) {
                    ManifestEntry file = match.entry(index);
                    boolean whole = match.residual(index) == Residual.NOTHING && file.recordCount() > 0 && !scan.deletes().hasDeletes(file);
                    Leftover leftover = new Leftover(file, match.residual(index), whole && addCounts(counts, file));
                    if (whole) {
                        extremes.forEach(extreme -> extreme.addBounds(file));
                    }
                    if (!needless.test(leftover)) {
                        leftovers.add(leftover);
                    }
                    answeredAny |= whole;
                }
                leftovers.removeIf(needless);
                if (leftovers.size() > MAX_FILES) {
                    return Optional.empty();
                }
            }
        }
        if (!leftovers.isEmpty() && (!answeredAny || leftovers.stream().mapToLong(leftover -> leftover.file().recordCount()).sum() > MAX_ROWS)) {
            return Optional.empty();
        }
        Map<Boolean, List<ScanFile>> files = leftovers.stream().collect(Collectors.partitioningBy(
                Leftover::counted,
                Collectors.mapping(leftover -> ScanFile.of(leftover.file(), leftover.residual(), scan.deletes()), Collectors.toList())));
        return Optional.of(new AggregatePlan(accumulators.stream().map(Accumulator::result).toList(), requireNonNull(files.get(true)), requireNonNull(files.get(false))));
    }

    /// Adds the file to all the counts or to none.
    private static boolean addCounts(List<Accumulator> counts, ManifestEntry file)
    {
        for (Accumulator count : counts) {
            if (count.countIn(file) < 0) {
                return false;
            }
        }
        for (Accumulator count : counts) {
            count.addCount(count.countIn(file));
        }
        return true;
    }
}
