package io.serac.plugin.read;

import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.airlift.slice.XxHash64;
import io.serac.planner.schema.Column;
import io.serac.planner.schema.HiddenColumn;
import io.serac.planner.split.ScanFile;
import io.trino.spi.block.Block;
import io.trino.spi.block.RowBlock;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.type.RowType;
import io.trino.spi.type.TypeUtils;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

import static io.trino.spi.type.BigintType.BIGINT;

/// The column by which `UPDATE`, `DELETE` and `MERGE` name the rows that they change. It crosses joins and exchanges
/// with every row, so it holds only numbers: a file is named by a hash of its path.
public final class RowAddress
{
    public static final int FILE_KEY = 0;
    public static final int POSITION = 1;
    /// The same for the files of a partition or, in an unpartitioned spec, for one file.
    public static final int GROUP = 2;
    /// Only from format version 3 on.
    public static final int ROW_ID = 3;

    private static final int COLUMN_ID = Integer.MAX_VALUE - 191;

    private RowAddress() {}

    public static Column column(int formatVersion)
    {
        List<RowType.Field> fields = Stream.of("file_key", "position", "group", "row_id").limit(formatVersion < 3 ? ROW_ID : ROW_ID + 1).map(name -> RowType.field(name, BIGINT)).toList();
        return new Column(COLUMN_ID, List.of(), "$row_address", RowType.from(fields));
    }

    public static long fileKey(Slice path)
    {
        return XxHash64.hash(path);
    }

    static boolean covers(Column column)
    {
        return column.id() == COLUMN_ID;
    }

    static DerivedRows.Output output(Column column, ScanFile file, ToIntFunction<Column> channels)
    {
        long key = fileKey(Slices.utf8Slice(file.file().path()));
        Block fileKey = TypeUtils.writeNativeValue(BIGINT, key);
        Block group = TypeUtils.writeNativeValue(BIGINT, file.partition().values().stream().allMatch(Objects::isNull) ? key : (long) file.partition().values().hashCode());
        int positions = channels.applyAsInt(HiddenColumn.POSITION.column());
        List<DerivedRows.Output> fields = new ArrayList<>(List.of(
                page -> RunLengthEncodedBlock.create(fileKey, page.getPositionCount()),
                page -> page.getBlock(positions),
                page -> RunLengthEncodedBlock.create(group, page.getPositionCount())));
        if (column.type().getTypeParameters().size() > ROW_ID) {
            fields.add(RowLineage.output(HiddenColumn.ROW_ID.column(), file.lineage(), channels));
        }
        return page -> RowBlock.fromFieldBlocks(page.getPositionCount(), fields.stream().map(field -> field.of(page)).toArray(Block[]::new));
    }
}
