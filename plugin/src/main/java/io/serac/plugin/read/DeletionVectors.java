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

/// Decodes a deletion vector: a length, a magic number, a portable Roaring bitmap and a checksum.
///
/// Iceberg's own decoder looks at the checksum last, after allocating what a damaged count or key claims.
final class DeletionVectors
{
    private static final int MAGIC = 0xD1D33964;
    private static final int FRAME_BYTES = 3 * Integer.BYTES;

    private DeletionVectors() {}

    /// @param cardinality as the manifest records it
    static Roaring64NavigableMap decode(byte[] bytes, long cardinality, String path)
    {
        try {
            ByteBuffer frame = ByteBuffer.wrap(bytes);
            int checkedBytes = bytes.length - 2 * Integer.BYTES;
            checkArgument(bytes.length > FRAME_BYTES && frame.getInt() == checkedBytes && frame.getInt() == MAGIC, "it does not start or end where its manifest says");
            CRC32 checksum = new CRC32();
            checksum.update(bytes, Integer.BYTES, checkedBytes);
            checkArgument((int) checksum.getValue() == frame.getInt(bytes.length - Integer.BYTES), "its checksum does not match its content");

            Roaring64NavigableMap positions = new Roaring64NavigableMap();
            positions.deserializePortable(new DataInputStream(new ByteArrayInputStream(bytes, frame.position(), bytes.length - FRAME_BYTES)));
            checkArgument(positions.getLongCardinality() == cardinality, "it does not hold the %s positions that its manifest says", cardinality);
            return positions;
        }
        catch (IOException | RuntimeException e) {
            throw new TrinoException(ICEBERG_BAD_DATA, "Deletion vector in %s is damaged: %s".formatted(path, requireNonNullElse(e.getMessage(), "it ends too early")), e);
        }
    }
}
