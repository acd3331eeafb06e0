package io.serac.reader.column;

import io.serac.reader.FileField;
import io.serac.reader.io.ByteRange;
import io.serac.reader.io.PlannedInput;
import io.serac.reader.metadata.RowGroupMetadata;
import io.serac.reader.metadata.ThriftReader;
import io.serac.reader.page.ReadContext;
import io.serac.reader.page.RowTest;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

import static java.util.Comparator.comparingLong;

/// The columns of one row group, each opened when first needed.
public final class RowGroupColumns
{
    // With fewer rows, the indexes take longer to read than the pages
    private static final int MIN_INDEXED_ROWS = 128;

    private final ReadContext context;
    private final RowGroupMetadata rowGroup;
    private final Map<Integer, LeafColumn> columns = new HashMap<>();
    private final Set<LeafColumn> planned = new HashSet<>();
    private final PlannedInput indexInput;
    private boolean selective;

    public RowGroupColumns(ReadContext context, RowGroupMetadata rowGroup)
    {
        this.context = context;
        this.rowGroup = rowGroup;
        this.indexInput = new PlannedInput(context.input());
    }

    public ReadContext context()
    {
        return context;
    }

    public RowGroupMetadata rowGroup()
    {
        return rowGroup;
    }

    public LeafColumn column(FileField.Primitive field)
    {
        LeafColumn column = columns.get(field.column());
        if (column == null) {
            try {
                column = new LeafColumn(this, field, rowGroup.parseChunk(field));
            }
            catch (RuntimeException e) {
                throw context.input().failure(field, e);
            }
            columns.put(field.column(), column);
        }
        return column;
    }

    /// Says that rows will be skipped, which makes the page indexes worth reading. An object store is asked for them all at once.
    public void expectSkipping(List<LeafColumn> filtered, List<FileField.Primitive> projected)
    {
        if (selective || rowGroup.rowCount() < MIN_INDEXED_ROWS) {
            return;
        }
        selective = true;
        if (context.input().isRemote()) {
            List<ByteRange> ranges = Stream.concat(
                            filtered.stream().map(column -> column.metadata().columnIndex()),
                            Stream.concat(filtered.stream(), projected.stream().map(this::column)).map(column -> column.metadata().offsetIndex()))
                    .filter(range -> !range.isEmpty() && range.end() <= context.input().size())
                    .sorted(comparingLong(ByteRange::start))
                    .toList();
            PlannedInput.plan(context.input(), Map.of(indexInput, ranges));
        }
    }

    /// Starts to fetch the wanted rows of some columns from an object store.
    public void prefetch(List<LeafColumn> wanted, RowTest rows)
    {
        if (context.input().isRemote()) {
            Map<PlannedInput, List<ByteRange>> plans = new LinkedHashMap<>();
            for (LeafColumn column : wanted) {
                if (planned.add(column)) {
                    column.guard(() -> plans.put(column.cursor().input(), column.cursor().ranges(rows)));
                }
            }
            PlannedInput.plan(context.input(), plans);
        }
    }

    public long retainedBytes()
    {
        long bytes = indexInput.retainedBytes();
        for (LeafColumn column : columns.values()) {
            bytes += column.retainedBytes();
        }
        return bytes;
    }

    public void close(int endRow)
    {
        for (LeafColumn column : columns.values()) {
            column.close(endRow);
        }
        indexInput.close();
    }

    boolean usesIndexes()
    {
        return selective;
    }

    ThriftReader readIndex(ByteRange range)
    {
        context.input().checkRange(range.start(), range.length());
        byte[] bytes = new byte[(int) range.length()];
        indexInput.read(range.start(), bytes, bytes.length);
        return new ThriftReader(bytes, 0, bytes.length);
    }
}
