package io.serac.plugin.write.change;

import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import org.apache.iceberg.util.ByteBuffers;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;

/// Sets of row positions in Roaring's portable 64-bit form.
public final class Positions
{
    private Positions() {}

    public static ByteBuffer encode(Roaring64NavigableMap positions)
    {
        ByteArrayDataOutput output = ByteStreams.newDataOutput();
        positions.runOptimize();
        try {
            positions.serializePortable(output);
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return ByteBuffer.wrap(output.toByteArray());
    }

    public static Roaring64NavigableMap decode(ByteBuffer encoded)
    {
        Roaring64NavigableMap positions = new Roaring64NavigableMap();
        try {
            positions.deserializePortable(ByteStreams.newDataInput(ByteBuffers.toByteArray(encoded)));
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return positions;
    }
}
