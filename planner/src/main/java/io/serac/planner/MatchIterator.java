package io.serac.planner;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Iterators;
import io.serac.planner.manifest.Manifest;
import io.serac.planner.manifest.ManifestRef;
import io.serac.planner.prune.FileFilter;
import io.serac.planner.prune.ManifestMatch;
import org.jspecify.annotations.Nullable;

import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

import static java.util.Objects.requireNonNull;

/// Yields the files that a filter keeps, a manifest at a time, and counts what it skips.
public final class MatchIterator
        extends AbstractIterator<ManifestMatch>
        implements AutoCloseable
{
    /// Files in skipped manifests count as skipped.
    public record Counts(long manifestsKept, long manifestsSkipped, long filesKept, long filesSkipped)
    {
        public Counts plus(Counts other)
        {
            return new Counts(manifestsKept + other.manifestsKept, manifestsSkipped + other.manifestsSkipped, filesKept + other.filesKept, filesSkipped + other.filesSkipped);
        }
    }

    private final FileFilter filter;
    private final Set<String> barren;
    private final ManifestIterator manifests;
    private final Map<Integer, Counts> countsBySpec = new ConcurrentHashMap<>();
    private @Nullable FileFilter narrowing;

    MatchIterator(List<ManifestRef> candidates, FileFilter filter, Set<String> barren, Function<Iterator<ManifestRef>, ManifestIterator> loader)
    {
        this.barren = barren;
        this.filter = filter;
        manifests = loader.apply(Iterators.filter(candidates.iterator(), this::admit));
    }

    /// Also skips, from now on, the files in which this filter cannot match. Its columns must have been asked for.
    public void narrow(FileFilter dynamicFilter)
    {
        narrowing = dynamicFilter;
    }

    public Map<Integer, Counts> countsBySpec()
    {
        return ImmutableSortedMap.copyOf(countsBySpec);
    }

    @Override
    protected @Nullable ManifestMatch computeNext()
    {
        while (manifests.hasNext()) {
            Manifest manifest = requireNonNull(manifests.next());
            ManifestMatch match = filter.match(manifest);
            if (match.size() == 0) {
                barren.add(manifest.ref().path());
            }
            else if (narrowing != null) {
                match = narrowing.narrow(match);
            }
            countsBySpec.merge(manifest.ref().specId(), new Counts(1, 0, match.size(), manifest.liveEntries().length - match.size()), Counts::plus);
            if (match.size() > 0) {
                return match;
            }
        }
        return endOfData();
    }

    @Override
    public void close()
    {
        manifests.close();
    }

    private boolean admit(ManifestRef manifest)
    {
        boolean readBefore = barren.contains(manifest.path());
        if (!readBefore && filter.mayMatch(manifest) && (narrowing == null || narrowing.mayMatch(manifest))) {
            return true;
        }
        countsBySpec.merge(manifest.specId(), new Counts(readBefore ? 1 : 0, readBefore ? 0 : 1, 0, Math.max(0, manifest.files().live())), Counts::plus);
        return false;
    }
}
