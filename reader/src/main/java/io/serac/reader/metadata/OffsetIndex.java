package io.serac.reader.metadata;

import io.serac.reader.io.ByteRange;

import static io.serac.reader.io.DataException.checkData;
import static io.serac.reader.metadata.ThriftReader.END;

/// Where each data page of a chunk lies, and which rows of the row group it holds.
public final class OffsetIndex
{
    private final int rowCount;
    private long[] offsets = new long[0];
    private int[] sizes = new int[0];
    private int[] firstRows = new int[0];

    public OffsetIndex(ThriftReader in, ByteRange chunk, int rowCount)
    {
        this.rowCount = rowCount;
        for (int id = in.nextField(0); id != END; id = in.nextField(id)) {
            if (id == 1) {
                readLocations(in);
            }
            else {
                in.skip();
            }
        }
        checkData(offsets.length > 0 && firstRows[0] == 0, "its offset index does not start at the first row");
        long position = chunk.start();
        for (int page = 0; page < offsets.length; page++) {
            checkData(offsets[page] >= position && sizes[page] > 0 && offsets[page] <= chunk.end() - sizes[page] && firstRows[page] <= endRow(page), "its offset index is out of order");
            position = offsets[page] + sizes[page];
        }
    }

    private void readLocations(ThriftReader in)
    {
        int count = in.readListSize();
        offsets = new long[count];
        sizes = new int[count];
        firstRows = new int[count];
        for (int page = 0; page < count; page++) {
            for (int id = in.nextField(0); id != END; id = in.nextField(id)) {
                switch (id) {
                    case 1 -> offsets[page] = in.readLong();
                    case 2 -> sizes[page] = in.readInt();
                    case 3 -> firstRows[page] = in.readInt();
                    default -> in.skip();
                }
            }
        }
    }

    public int pageCount()
    {
        return offsets.length;
    }

    /// The page with its header.
    public ByteRange location(int page)
    {
        return new ByteRange(offsets[page], offsets[page] + sizes[page]);
    }

    public int firstRow(int page)
    {
        return firstRows[page];
    }

    public int endRow(int page)
    {
        return page + 1 < firstRows.length ? firstRows[page + 1] : rowCount;
    }
}
