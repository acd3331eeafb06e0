package io.serac.plugin.read;

import io.trino.spi.TrinoException;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.zip.CRC32;

import static com.google.common.base.Preconditions.checkArgument;
import static io.serac.common.SeracErrorCode.ICEBERG_BAD_DATA;
import static java.util.Objects.requireNonNullElse;

/// A deletion vector: a length, a magic number, a portable Roaring bitmap and a checksum.
///
/// Iceberg's own decoder looks at the checksum last, after allocating what a damaged count or key claims.
public final class DeletionVectors
{
    private static final int MAGIC = 0xD1D33964;
    private static final int FRAME_BYTES = 3 * Integer.BYTES;

    private DeletionVectors() {}

    public static ByteBuffer frame(ByteBuffer bitmap)
    {
        ByteBuffer framed = ByteBuffer.allocate(FRAME_BYTES + bitmap.remaining()).putInt(Integer.BYTES + bitmap.remaining()).putInt(MAGIC).put(bitmap);
        return framed.putInt(checksum(framed.array())).flip();
    }

    /// @param cardinality as the manifest records it
    static Roaring64NavigableMap decode(byte[] bytes, long cardinality, String path)
    {
        try {
            ByteBuffer frame = ByteBuffer.wrap(bytes);
            checkArgument(bytes.length > FRAME_BYTES && frame.getInt() == bytes.length - 2 * Integer.BYTES && frame.getInt() == MAGIC, "it does not start or end where its manifest says");
            checkArgument(checksum(bytes) == frame.getInt(bytes.length - Integer.BYTES), "its checksum does not match its content");

            Roaring64NavigableMap positions = new Roaring64NavigableMap();
            positions.deserializePortable(new DataInputStream(new ByteArrayInputStream(bytes, frame.position(), bytes.length - FRAME_BYTES)));
            checkArgument(positions.getLongCardinality() == cardinality, "it does not hold the %s positions that its manifest says", cardinality);
            return positions;
        }
        catch (IOException | RuntimeException e) {
            throw new TrinoException(ICEBERG_BAD_DATA, "Deletion vector in %s is damaged: %s".formatted(path, requireNonNullElse(e.getMessage(), "it ends too early")), e);
        }
    }

    /// Of all but the length and the checksum itself.
    private static int checksum(byte[] frame)
    {
        CRC32 checksum = new CRC32();
        checksum.update(frame, Integer.BYTES, frame.length - 2 * Integer.BYTES);
        return (int) checksum.getValue();
    }
}
