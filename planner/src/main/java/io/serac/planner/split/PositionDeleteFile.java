package io.serac.planner.split;

import io.serac.planner.manifest.EntryField;
import io.serac.planner.manifest.ManifestEntry;

/// A position delete file, or the deletion vector at `offset` in a Puffin file.
public record PositionDeleteFile(StoredFile file, long offset, long length)
{
    public static PositionDeleteFile of(ManifestEntry entry)
    {
        return new PositionDeleteFile(StoredFile.of(entry), entry.number(EntryField.CONTENT_OFFSET), entry.number(EntryField.CONTENT_SIZE));
    }
}
