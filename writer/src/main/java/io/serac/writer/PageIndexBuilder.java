package io.serac.writer;

import com.google.common.collect.Lists;
import org.apache.parquet.format.BoundaryOrder;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageLocation;
import org.jspecify.annotations.Nullable;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/// Builds the column index and offset index of one column chunk.
final class PageIndexBuilder
{
    private static final int MAX_BOUND_LENGTH = 64;
    private static final int BYTES_PER_PAGE = 200;
    private static final Bounds NO_BOUNDS = new Bounds(new byte[0], new byte[0]);

    private final LeafLayout layout;
    private final List<IndexedPage> pages = new ArrayList<>();
    private @Nullable Bounds previous;
    private boolean ascending = true;
    private boolean descending = true;
    private long retainedBytes;

    PageIndexBuilder(LeafLayout layout)
    {
        this.layout = layout;
    }

    void addPage(int bytes, int rowCount, long nullCount, @Nullable Bounds exactBounds)
    {
        Bounds bounds = NO_BOUNDS;
        if (exactBounds != null) {
            bounds = exactBounds.forStatistics(layout, MAX_BOUND_LENGTH);
            if (previous != null) {
                int minOrder = layout.compare(previous.min(), bounds.min());
                int maxOrder = layout.compare(previous.max(), bounds.max());
                ascending &= minOrder <= 0 && maxOrder <= 0;
                descending &= minOrder >= 0 && maxOrder >= 0;
            }
            previous = bounds;
        }
        pages.add(new IndexedPage(bytes, rowCount, nullCount, exactBounds == null, bounds));
        retainedBytes += BYTES_PER_PAGE + bounds.retainedBytes();
    }

    ColumnIndex columnIndex()
    {
        return new ColumnIndex(
                Lists.transform(pages, IndexedPage::onlyNulls),
                Lists.transform(pages, page -> ByteBuffer.wrap(page.bounds().min())),
                Lists.transform(pages, page -> ByteBuffer.wrap(page.bounds().max())),
                ascending ? BoundaryOrder.ASCENDING : descending ? BoundaryOrder.DESCENDING : BoundaryOrder.UNORDERED)
                .setNull_counts(Lists.transform(pages, IndexedPage::nullCount));
    }

    OffsetIndex offsetIndex(long firstPageOffset)
    {
        List<PageLocation> locations = new ArrayList<>();
        long offset = firstPageOffset;
        long firstRow = 0;
        for (IndexedPage page : pages) {
            locations.add(new PageLocation(offset, page.bytes(), firstRow));
            offset += page.bytes();
            firstRow += page.rowCount();
        }
        return new OffsetIndex(locations);
    }

    long retainedBytes()
    {
        return retainedBytes;
    }

    private record IndexedPage(int bytes, int rowCount, long nullCount, boolean onlyNulls, Bounds bounds) {}
}
