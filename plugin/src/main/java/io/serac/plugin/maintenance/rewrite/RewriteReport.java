package io.serac.plugin.maintenance.rewrite;

import io.airlift.json.JsonCodec;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.serac.plugin.write.file.NewFile;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// Some of the files that replace a group. A group that is done has at least one report, even if no row was left.
public record RewriteReport(int group, List<NewFile> files)
{
    private static final JsonCodec<RewriteReport> CODEC = JsonCodec.jsonCodec(RewriteReport.class);

    static Map<Integer, List<NewFile>> byGroup(Collection<Slice> encoded)
    {
        Map<Integer, List<NewFile>> files = new HashMap<>();
        encoded.stream()
                .map(report -> CODEC.fromJson(report.getBytes()))
                .forEach(report -> files.computeIfAbsent(report.group(), _ -> new ArrayList<>()).addAll(report.files()));
        return files;
    }

    Slice encode()
    {
        return Slices.wrappedBuffer(CODEC.toJsonBytes(this));
    }
}
