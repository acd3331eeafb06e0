package io.serac.reader.scan;

import io.serac.common.filter.Filter;
import io.serac.reader.FileField;
import io.serac.reader.Projection;
import io.serac.reader.ReadRequest;
import io.serac.reader.column.BlockReader;
import io.serac.reader.metadata.RowGroupMetadata;
import io.serac.reader.page.ReadContext;

import java.util.ArrayList;
import java.util.List;

/// What a request asks of every row group.
public final class ScanPlan
{
    private final ReadRequest request;
    private final SelectionCursor selection;
    private final List<BlockReader> columns = new ArrayList<>();
    private final List<FileField.Primitive> fields = new ArrayList<>();
    private boolean constant = true;

    public ScanPlan(ReadContext context, ReadRequest request, SelectionCursor selection)
    {
        this.request = request;
        this.selection = selection;
        for (Projection projection : request.columns()) {
            BlockReader column = BlockReader.of(projection, context.input());
            columns.add(column);
            column.collectColumns(fields);
            constant &= column instanceof BlockReader.Constant;
        }
    }

    public List<BlockReader> columns()
    {
        return columns;
    }

    public boolean overlaps(RowGroupMetadata rowGroup)
    {
        return firstRow(rowGroup) < endRow(rowGroup);
    }

    /// Counted from the row group's start.
    int firstRow(RowGroupMetadata rowGroup)
    {
        return Math.clamp(request.firstRow() - rowGroup.firstRow(), 0, rowGroup.rowCount());
    }

    int endRow(RowGroupMetadata rowGroup)
    {
        return Math.clamp(request.endRow() - rowGroup.firstRow(), 0, rowGroup.rowCount());
    }

    Filter<Projection> filter()
    {
        return request.filter();
    }

    SelectionCursor selection()
    {
        return selection;
    }

    /// The file's columns behind the output.
    List<FileField.Primitive> fields()
    {
        return fields;
    }

    /// Whether a page takes the same memory for any number of rows.
    boolean isConstant()
    {
        return constant;
    }
}
