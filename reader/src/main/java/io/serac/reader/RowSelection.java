package io.serac.reader;

import io.serac.reader.scan.SelectionCursor;
import org.roaringbitmap.RoaringBitmap;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Arrays;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

/// A set of positions in a file. It is immutable: build it once, and share it between readers and threads.
public final class RowSelection
{
    private static final RowSelection ALL = new RowSelection(new RoaringBitmap(), true);

    // A file has fewer than 2^31 rows, so higher positions are dropped
    private final RoaringBitmap positions;
    private final boolean inverted;

    private RowSelection(RoaringBitmap positions, boolean inverted)
    {
        this.positions = positions;
        this.inverted = inverted;
    }

    public static RowSelection all()
    {
        return ALL;
    }

    /// Takes a copy of the bitmap.
    public static RowSelection except(Roaring64NavigableMap deleted)
    {
        // Its portable form is the only way to the 32-bit bitmaps within, and only those give their words
        try {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            deleted.serializePortable(new DataOutputStream(bytes));
            ByteBuffer buckets = ByteBuffer.wrap(bytes.toByteArray()).order(LITTLE_ENDIAN);
            RoaringBitmap positions = new RoaringBitmap();
            if (buckets.getLong() > 0 && buckets.getInt() == 0) {
                positions.deserialize(buckets);
            }
            return new RowSelection(positions, true);
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static RowSelection only(long[] sortedPositions)
    {
        int[] positions = Arrays.stream(sortedPositions)
                .filter(position -> position >= 0 && position <= Integer.MAX_VALUE)
                .mapToInt(Math::toIntExact)
                .toArray();
        return new RowSelection(RoaringBitmap.bitmapOf(positions), false);
    }

    public long retainedBytes()
    {
        return positions.getLongSizeInBytes();
    }

    public SelectionCursor cursor()
    {
        return new SelectionCursor(positions, inverted);
    }
}
