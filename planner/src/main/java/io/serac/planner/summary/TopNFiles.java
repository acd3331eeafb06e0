package io.serac.planner.summary;

import com.google.common.collect.AbstractIterator;
import io.serac.planner.Scan;
import io.serac.planner.manifest.Bounds;
import io.serac.planner.manifest.ManifestEntry;
import io.serac.planner.prune.ManifestMatch;
import io.serac.planner.prune.Residual;
import io.serac.planner.split.ScanFile;
import io.trino.spi.block.Block;
import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;

import static io.trino.spi.type.TypeUtils.writeNativeValue;
import static java.util.Comparator.comparing;

/// Orders a scan's files by how early their rows can sort, and drops those that other files are sure to beat.
public final class TopNFiles
        extends AbstractIterator<ScanFile>
{
    // Files are ordered this many at a time, which bounds the memory of a huge table
    private static final int WINDOW = 100_000;

    /// At least `rows` of the result sort no later than `latest`.
    private record Guarantee(Object latest, long rows) {}

    private record Candidate(ManifestEntry file, long residual, @Nullable Object earliest) {}

    private final Scan scan;
    private final Iterator<ManifestMatch> matches;
    private final TopN topN;
    private final Comparator<@Nullable Object> order;
    private final PriorityQueue<Guarantee> guarantees;
    private long guaranteedRows;
    private Iterator<Candidate> window = Collections.emptyIterator();

    public TopNFiles(Scan scan, Iterator<ManifestMatch> matches, TopN topN)
    {
        this.scan = scan;
        this.matches = matches;
        this.topN = topN;
        order = topN.firstToLast();
        guarantees = new PriorityQueue<>(comparing(Guarantee::latest, order).reversed());
    }

    @Override
    protected @Nullable ScanFile computeNext()
    {
        while (!window.hasNext()) {
            if (!matches.hasNext()) {
                return endOfData();
            }
            window = nextWindow();
        }
        Candidate next = window.next();
        Optional<Block> earliest = Optional.ofNullable(next.earliest()).map(value -> writeNativeValue(topN.column().type(), value));
        return ScanFile.of(next.file(), next.residual(), scan.deletes()).withEarliestKey(earliest);
    }

    private Iterator<Candidate> nextWindow()
    {
        List<Candidate> candidates = new ArrayList<>();
        while (candidates.size() < WINDOW && matches.hasNext()) {
            ManifestMatch match = matches.next();
            if (beaten(topN.earliest(match.manifest().metrics(topN.column()).totals().bounds()))) {
                continue;
            }
            for (int index = 0; index < match.size(); index++) {
                ManifestEntry file = match.entry(index);
                Bounds bounds = file.bounds(topN.column());
                if (!beaten(topN.earliest(bounds))) {
                    candidates.add(new Candidate(file, match.residual(index), topN.earliest(bounds)));
                    if (match.residual(index) == Residual.NOTHING && !scan.deletes().hasDeletes(file)) {
                        addGuarantee(file, bounds);
                    }
                }
            }
        }
        candidates.removeIf(candidate -> beaten(candidate.earliest()));
        candidates.sort(comparing(Candidate::earliest, Comparator.nullsFirst(order)));
        return candidates.iterator();
    }

    private void addGuarantee(ManifestEntry file, Bounds bounds)
    {
        Object latest = topN.latest(bounds);
        long nulls = file.manifest().metrics(topN.column()).nullRows(file.index(), file.recordCount());
        if (latest == null || nulls < 0 || nulls >= file.recordCount()) {
            return;
        }
        guarantees.add(new Guarantee(latest, file.recordCount() - nulls));
        guaranteedRows += file.recordCount() - nulls;
        while (guaranteedRows - guarantees.element().rows() >= topN.count()) {
            guaranteedRows -= guarantees.remove().rows();
        }
    }

    private boolean beaten(@Nullable Object earliest)
    {
        return earliest != null && guaranteedRows >= topN.count() && order.compare(earliest, guarantees.element().latest()) > 0;
    }
}
