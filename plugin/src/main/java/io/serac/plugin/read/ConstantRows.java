package io.serac.plugin.read;

import io.serac.common.filter.Filter;
import io.serac.planner.schema.Column;
import io.serac.reader.scan.SelectionCursor;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.connector.SourcePage;
import org.jspecify.annotations.Nullable;

import java.util.List;

import static java.lang.Math.toIntExact;

/// The rows of a file of which a scan needs only constants. The manifest says how many there are, so the file is never opened.
final class ConstantRows
        implements Rows
{
    private static final int MAX_PAGE_ROWS = 1 << 16;

    private final List<Block> values;
    private final SelectionCursor live;
    private final int end;
    private int position;

    ConstantRows(FileConstants constants, FileRequest request)
    {
        values = request.columns().stream().map(column -> constants.find(column).orElseThrow().asBlock()).toList();
        live = request.rows().cursor();
        long rowCount = constants.file().file().recordCount();
        boolean matches = request.filter().rewrite(leaf -> Filter.constant(leaf.matches(constants.find(leaf.column()).orElseThrow().getValue()))).matchesAll();
        position = toIntExact(request.part().startIn(rowCount));
        end = matches ? toIntExact(request.part().endIn(rowCount)) : position;
    }

    /// Old imports recorded -1 rows, and equality deletes need their keys.
    static boolean suffice(FileConstants constants, List<Column> columns, Filter<Column> filter)
    {
        long rowCount = constants.file().file().recordCount();
        return rowCount > 0 && rowCount <= Integer.MAX_VALUE
                && !constants.file().deletes().equalities()
                && columns.stream().allMatch(constants::covers)
                && filter.leaves().allMatch(leaf -> constants.covers(leaf.column()));
    }

    @Override
    public @Nullable SourcePage next()
    {
        int length = Math.min(end - position, MAX_PAGE_ROWS);
        int count = length == 0 ? 0 : live.select(position, length).count();
        position += length;
        return count == 0 ? null : SourcePage.create(new Page(count, values.stream().map(value -> RunLengthEncodedBlock.create(value, count)).toArray(Block[]::new)));
    }

    @Override
    public boolean isFinished()
    {
        return position == end;
    }

    /// The engine tests a run of one value just once.
    @Override
    public void advise(Filter<Column> filter) {}

    @Override
    public long retainedBytes()
    {
        return 0;
    }

    @Override
    public ReadCosts costs()
    {
        return ReadCosts.NONE;
    }

    @Override
    public void close() {}
}
