package io.serac.plugin.write.statistics;

import com.google.inject.Inject;
import io.serac.common.BoundedCache;
import org.apache.datasketches.theta.CompactThetaSketch;
import org.apache.datasketches.theta.ThetaSetOperation;
import org.apache.iceberg.puffin.Blob;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

import static java.util.Objects.requireNonNull;

/// Remembers, for each branch, its statistics file and the values of small writes that no file has yet.
/// Losing an entry leaves counts too low by at most the growth that [StatisticsFiles] holds back.
public final class HeldSketches
{
    private static final long MAX_BYTES = 32 << 20;

    private final BoundedCache<String, Entry> byBranch = new BoundedCache<>(MAX_BYTES, (_, entry) -> entry.retainedBytes());

    @Inject
    public HeldSketches() {}

    /// @param stored the file's sketches
    /// @param held values that they lack
    record Entry(String path, List<Blob> blobs, Map<Integer, CompactThetaSketch> stored, Map<Integer, CompactThetaSketch> held)
    {
        private long retainedBytes()
        {
            return blobs.stream().mapToLong(blob -> 500 + 2L * blob.blobData().remaining()).sum()
                    + held.values().stream().mapToLong(sketch -> 100 + sketch.getCompactBytes()).sum();
        }
    }

    /// What is known of a branch whose statistics are now in the file at `path`.
    ///
    /// @param reader gives no blob for a file that cannot be read
    Entry get(String branch, String path, Supplier<List<Blob>> reader)
    {
        Entry earlier = byBranch.getIfPresent(branch);
        if (earlier != null && earlier.path().equals(path)) {
            return earlier;
        }
        List<Blob> blobs = reader.get();
        Map<Integer, CompactThetaSketch> stored = Sketches.of(blobs, path).byField();
        Map<Integer, CompactThetaSketch> held = new HashMap<>();
        if (earlier != null) {
            earlier.held().forEach((id, values) -> {
                // A count falls only when it is begun anew
                if (stored.get(id) instanceof CompactThetaSketch now && now.getEstimate() >= requireNonNull(earlier.stored().get(id)).getEstimate()) {
                    held.put(id, ThetaSetOperation.builder().buildANotB().aNotB(values, now));
                }
            });
        }
        return new Entry(path, blobs, stored, held);
    }

    void hold(String branch, Entry entry, Map<Integer, CompactThetaSketch> held)
    {
        byBranch.put(branch, new Entry(entry.path(), entry.blobs(), entry.stored(), held));
    }

    void forget(String branch)
    {
        byBranch.put(branch, new Entry("", List.of(), Map.of(), Map.of()));
    }
}
