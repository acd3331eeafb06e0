package io.serac.plugin.write.change;

import io.serac.plugin.write.change.TableRows.Found;
import io.serac.plugin.write.file.NewFile;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

import java.util.List;

/// What a snapshot takes away, in terms of the files at the head of its branch.
///
/// @param everything if set, the rest is empty
/// @param rows live rows of files that stay
/// @param carriedOver holds other rows of `files`, and was written for this attempt
public record Removals(boolean everything, List<Found> files, List<Rows> rows, List<NewFile> carriedOver)
{
    public static final Removals NONE = new Removals(false, List.of(), List.of(), List.of());
    public static final Removals EVERYTHING = new Removals(true, List.of(), List.of(), List.of());

    public record Rows(Found file, Roaring64NavigableMap positions) {}

    public static Removals ofFiles(List<Found> files)
    {
        return new Removals(false, files, List.of(), List.of());
    }

    public boolean isEmpty()
    {
        return !everything && files.isEmpty() && rows.isEmpty();
    }
}
