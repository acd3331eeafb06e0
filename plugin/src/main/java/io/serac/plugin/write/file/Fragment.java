package io.serac.plugin.write.file;

import io.airlift.json.JsonCodec;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;

/// A part of what a writer tells the coordinator.
///
/// @param sketches by field id, of the rows in all of the writer's files
public record Fragment(List<NewFile> files, Map<Integer, ByteBuffer> sketches, List<Deletion> deletions, long insertedRows)
{
    private static final JsonCodec<Fragment> CODEC = JsonCodec.jsonCodec(Fragment.class);

    /// Rows that a statement takes out of one data file.
    ///
    /// @param positions a serialized bitmap
    public record Deletion(long fileKey, ByteBuffer positions) {}

    public static Fragment ofFiles(List<NewFile> files, Map<Integer, ByteBuffer> sketches)
    {
        return new Fragment(files, sketches, List.of(), 0);
    }

    public static Fragment decode(Slice encoded)
    {
        return CODEC.fromJson(encoded.getBytes());
    }

    public Slice encode()
    {
        return Slices.wrappedBuffer(CODEC.toJsonBytes(this));
    }
}
