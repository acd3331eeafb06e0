package io.serac.writer;

import io.trino.spi.block.DictionaryBlock;
import org.jspecify.annotations.Nullable;

/// Some positions of a block: `count` elements of `positions` from `offset` on or, without an array, that range itself.
record Selection(int @Nullable [] positions, int offset, int count)
{
    static Selection range(int offset, int count)
    {
        return new Selection(null, offset, count);
    }

    int get(int index)
    {
        return positions == null ? offset + index : positions[offset + index];
    }

    Selection slice(int from, int length)
    {
        return new Selection(positions, offset + from, length);
    }

    /// The dictionary positions that these positions of `block` refer to.
    Selection through(DictionaryBlock block)
    {
        int[] ids = block.getRawIds();
        int base = block.getRawIdsOffset();
        if (positions == null) {
            return new Selection(ids, base + offset, count);
        }
        int[] resolved = new int[count];
        for (int i = 0; i < count; i++) {
            resolved[i] = ids[base + positions[offset + i]];
        }
        return new Selection(resolved, 0, count);
    }
}
