package io.serac.plugin.write.statistics;

import org.apache.datasketches.theta.CompactThetaSketch;
import org.apache.datasketches.theta.ThetaSetOperation;
import org.apache.iceberg.util.ByteBuffers;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.TreeMap;

/// Serialized theta sketches, by field id.
public final class Sketches
{
    private final Map<Integer, CompactThetaSketch> byField = new TreeMap<>();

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
