package io.serac.planner.prune;

import io.serac.planner.manifest.EntryField;
import io.serac.planner.manifest.Manifest;
import io.serac.planner.manifest.ManifestEntry;
import org.jspecify.annotations.Nullable;

import java.util.Arrays;

/// The entries of one manifest that a filter keeps, each with its [Residual].
public final class ManifestMatch
{
    static final long REJECTED = -1;

    private final Manifest manifest;
    private final int[] entries;
    private final long @Nullable [] residuals;

    interface Selector
    {
        /// The entry's residual, or [#REJECTED].
        long residual(int entry, int index);
    }

    private ManifestMatch(Manifest manifest, int[] entries, long @Nullable [] residuals)
    {
        this.manifest = manifest;
        this.entries = entries;
        this.residuals = residuals;
    }

    static ManifestMatch none(Manifest manifest)
    {
        return new ManifestMatch(manifest, new int[0], null);
    }

    static ManifestMatch whole(Manifest manifest)
    {
        return new ManifestMatch(manifest, manifest.liveEntries(), null);
    }

    static ManifestMatch select(Manifest manifest, int[] candidates, Selector selector)
    {
        int[] entries = new int[candidates.length];
        long[] residuals = new long[candidates.length];
        int size = 0;
        long any = Residual.NOTHING;
        for (int index = 0; index < candidates.length; index++) {
            long residual = selector.residual(candidates[index], index);
            if (residual != REJECTED) {
                entries[size] = candidates[index];
                residuals[size] = residual;
                any |= residual;
                size++;
            }
        }
        return new ManifestMatch(manifest, Arrays.copyOf(entries, size), any == Residual.NOTHING ? null : residuals);
    }

    /// Without the entries that the manifest took over from an earlier one.
    public ManifestMatch added()
    {
        return select(manifest, entries, (entry, index) -> manifest.number(EntryField.STATUS, entry) == EntryField.ADDED ? residual(index) : REJECTED);
    }

    public Manifest manifest()
    {
        return manifest;
    }

    public int size()
    {
        return entries.length;
    }

    /// Positions in the manifest; not to be changed.
    public int[] entries()
    {
        return entries;
    }

    public ManifestEntry entry(int index)
    {
        return manifest.entry(entries[index]);
    }

    public long residual(int index)
    {
        return residuals == null ? Residual.NOTHING : residuals[index];
    }

    /// Whether every row of every kept file matches.
    public boolean settled()
    {
        return residuals == null;
    }
}
