package io.serac.planner.manifest;

import io.airlift.slice.Slice;
import org.jspecify.annotations.Nullable;

import java.util.List;

import static io.airlift.slice.SizeOf.estimatedSizeOf;

/// An entry of a manifest list. Numbers that the writer left out are [Longs#ABSENT].
///
/// @param summaries one for each partition field, or none if the writer left them out
public record ManifestRef(
        String path,
        long length,
        int specId,
        boolean deletes,
        Inherited inherited,
        Counts files,
        Counts rows,
        List<FieldSummary> summaries)
{
    /// What entries take from the manifest list when they leave it out.
    public record Inherited(long snapshotId, long sequenceNumber, long firstRowId) {}

    public record Counts(long added, long existing, long deleted)
    {
        static final Counts UNKNOWN = new Counts(Longs.ABSENT, Longs.ABSENT, Longs.ABSENT);

        public long live()
        {
            return added == Longs.ABSENT || existing == Longs.ABSENT ? Longs.ABSENT : added + existing;
        }
    }

    public record FieldSummary(boolean containsNull, @Nullable Boolean containsNan, @Nullable Slice lower, @Nullable Slice upper) {}

    /// Whether that snapshot wrote the manifest, or the list does not say which did.
    public boolean mayBeFrom(long snapshotId)
    {
        return inherited.snapshotId() == snapshotId || inherited.snapshotId() == Longs.ABSENT;
    }

    long retainedBytes()
    {
        return 200 + estimatedSizeOf(path) + 200L * summaries.size();
    }
}
