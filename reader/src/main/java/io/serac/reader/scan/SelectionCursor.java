package io.serac.reader.scan;

import io.serac.reader.decode.Mask;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.ContainerPointer;
import org.roaringbitmap.RoaringBitmap;

import java.util.ArrayList;
import java.util.List;

/// One reader's way forward through a set of positions in a file.
public final class SelectionCursor
{
    // A Roaring container holds the positions that share their upper 16 bits
    private static final int CONTAINER_SIZE = 1 << 16;

    private final RoaringBitmap positions;
    private final boolean inverted;
    private final ContainerPointer pointer;
    private int containerKey = -1;
    private @Nullable Mask container;

    /// @param inverted whether the positions are those to leave out
    public SelectionCursor(RoaringBitmap positions, boolean inverted)
    {
        this.positions = positions;
        this.inverted = inverted;
        this.pointer = positions.getContainerPointer();
    }

    /// Whether whole pages may well be left out.
    boolean isSparse()
    {
        return !inverted;
    }

    /// The first selected position from the given one on, or something past the file's end. It does not move the cursor.
    public long next(int position)
    {
        if (inverted && !positions.contains(position)) {
            return position;
        }
        long next = inverted ? positions.nextAbsentValue(position) : positions.nextValue(position);
        return next < 0 ? Long.MAX_VALUE : next;
    }

    /// @param from at or after the end of the last call
    public Mask select(int from, int length)
    {
        if (inverted && positions.isEmpty()) {
            return Mask.all(length);
        }
        List<Mask> parts = new ArrayList<>();
        for (int done = 0; done < length; done += parts.getLast().length()) {
            int offset = (from + done) % CONTAINER_SIZE;
            int size = Math.min(length - done, CONTAINER_SIZE - offset);
            Mask listed = container((from + done) / CONTAINER_SIZE);
            parts.add(listed == null ? Mask.none(size) : listed.slice(offset, offset + size));
        }
        Mask listed = Mask.concat(parts);
        return inverted ? Mask.all(length).andNot(listed) : listed;
    }

    private @Nullable Mask container(int key)
    {
        if (key != containerKey) {
            while (pointer.getContainer() != null && pointer.key() < key) {
                pointer.advance();
            }
            containerKey = key;
            container = null;
            if (pointer.getContainer() != null && pointer.key() == key) {
                long[] words = Mask.newWords(CONTAINER_SIZE);
                pointer.getContainer().copyBitmapTo(words, 0);
                container = Mask.of(words, CONTAINER_SIZE);
            }
        }
        return container;
    }
}
