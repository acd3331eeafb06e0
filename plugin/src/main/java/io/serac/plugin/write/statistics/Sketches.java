package io.serac.plugin.write.statistics;

import io.airlift.log.Logger;
import org.apache.datasketches.common.SketchesException;
import org.apache.datasketches.theta.CompactThetaSketch;
import org.apache.datasketches.theta.ThetaSetOperation;
import org.apache.iceberg.puffin.Blob;
import org.apache.iceberg.util.ByteBuffers;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/// Serialized theta sketches, by field id.
public final class Sketches
{
    private static final Logger log = Logger.get(Sketches.class);

    // The usual size, with an error of 1.6%, and the least that the library's fastest sketch allows, with 4.4%
    private static final int MAX_ENTRIES = 4096;
    private static final int MIN_ENTRIES = 512;
    // 4 MB, which each large write to the table builds, sends and stores anew
    private static final int MAX_ENTRIES_OF_ALL_COLUMNS = 1 << 19;

    private final Map<Integer, CompactThetaSketch> byField = new TreeMap<>();

    /// The size of each sketch, when so many columns have one.
    static int entriesFor(int columns)
    {
        return Math.clamp(Integer.highestOneBit(MAX_ENTRIES_OF_ALL_COLUMNS / columns), MIN_ENTRIES, MAX_ENTRIES);
    }

    /// Unions, `ANALYZE` and other engines give sketches of the usual size.
    static CompactThetaSketch trimmed(CompactThetaSketch sketch, int entries)
    {
        return sketch.getRetainedEntries() <= 2 * entries ? sketch : ThetaSetOperation.builder().setNominalEntries(entries).buildUnion().union(sketch, sketch);
    }

    /// The sound sketches among the blobs of a statistics file.
    static Sketches of(List<Blob> blobs, String path)
    {
        Sketches sketches = new Sketches();
        for (Blob blob : blobs) {
            try {
                if (StatisticsFiles.isSketch(blob.type(), blob.inputFields())) {
                    sketches.add(blob.inputFields().getFirst(), blob.blobData());
                }
            }
            catch (SketchesException | IndexOutOfBoundsException e) {
                log.warn("Statistics file %s has a damaged distinct count: %s", path, e.getMessage());
            }
        }
        return sketches;
    }

    public static CompactThetaSketch parse(ByteBuffer bytes)
    {
        return CompactThetaSketch.heapify(MemorySegment.ofArray(ByteBuffers.toByteArray(bytes)));
    }

    static CompactThetaSketch union(CompactThetaSketch left, CompactThetaSketch right)
    {
        return ThetaSetOperation.builder().buildUnion().union(left, right);
    }

    public void add(int fieldId, ByteBuffer sketch)
    {
        byField.merge(fieldId, parse(sketch), Sketches::union);
    }

    Map<Integer, CompactThetaSketch> byField()
    {
        return byField;
    }
}
