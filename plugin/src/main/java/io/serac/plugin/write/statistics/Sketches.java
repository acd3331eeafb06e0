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

    private final Map<Integer, CompactThetaSketch> byField = new TreeMap<>();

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
