package io.serac.reader.metadata;

import io.airlift.slice.Slice;

import java.util.Arrays;
import java.util.List;

import static io.airlift.slice.Slices.EMPTY_SLICE;
import static io.serac.reader.io.DataException.checkData;
import static io.serac.reader.metadata.ThriftReader.END;

/// The statistics of each data page of a chunk.
///
/// @param bounds each page's lowest value and then its highest, in the plain encoding; meaningless for a page of only nulls
/// @param nullCounts negative where unknown
public record ColumnIndex(boolean[] onlyNulls, List<Slice> bounds, long[] nullCounts)
{
    public static ColumnIndex read(ThriftReader in, int pageCount)
    {
        boolean[] onlyNulls = new boolean[pageCount];
        Slice[] bounds = new Slice[2 * pageCount];
        Arrays.fill(bounds, EMPTY_SLICE);
        long[] nullCounts = new long[pageCount];
        Arrays.fill(nullCounts, -1);
        int seen = 0;
        for (int id = in.nextField(0); id != END; id = in.nextField(id)) {
            if (id != 1 && id != 2 && id != 3 && id != 5) {
                in.skip();
                continue;
            }
            seen |= 1 << id;
            checkData(in.readListSize() == pageCount, "its column index does not fit its offset index");
            for (int page = 0; page < pageCount; page++) {
                switch (id) {
                    case 1 -> onlyNulls[page] = in.readBooleanElement();
                    case 2 -> bounds[2 * page] = in.readBinary();
                    case 3 -> bounds[2 * page + 1] = in.readBinary();
                    default -> nullCounts[page] = in.readLong();
                }
            }
        }
        checkData((seen & 0b1110) == 0b1110, "its column index is incomplete");
        return new ColumnIndex(onlyNulls, Arrays.asList(bounds), nullCounts);
    }
}
