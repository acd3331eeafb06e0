package io.serac.plugin.write;

import io.airlift.slice.Slice;
import io.serac.plugin.write.file.Fragment;
import io.serac.plugin.write.file.NewFile;
import io.serac.plugin.write.statistics.Sketches;

import java.util.Collection;
import java.util.List;
import java.util.Map;

/// All that a statement's writers reported.
///
/// @param summary what the snapshot is to record about the rows
public record WrittenRows(List<NewFile> files, Sketches sketches, List<Fragment.Deletion> deletions, long insertedRows, Map<String, String> summary)
{
    public static WrittenRows of(List<Fragment> fragments)
    {
        Sketches sketches = new Sketches();
        fragments.forEach(fragment -> fragment.sketches().forEach(sketches::add));
        return new WrittenRows(
                fragments.stream().flatMap(fragment -> fragment.files().stream()).toList(),
                sketches,
                fragments.stream().flatMap(fragment -> fragment.deletions().stream()).toList(),
                fragments.stream().mapToLong(Fragment::insertedRows).sum(),
                Map.of());
    }

    public static WrittenRows decode(Collection<Slice> fragments)
    {
        return of(fragments.stream().map(Fragment::decode).toList());
    }

    public WrittenRows withSummary(Map<String, String> newSummary)
    {
        return new WrittenRows(files, sketches, deletions, insertedRows, newSummary);
    }

    public List<String> paths()
    {
        return files.stream().map(file -> file.file().path()).toList();
    }
}
