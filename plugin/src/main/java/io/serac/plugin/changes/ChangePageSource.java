package io.serac.plugin.changes;

import com.google.common.collect.Iterators;
import io.serac.planner.manifest.SnapshotFiles;
import io.serac.planner.schema.Column;
import io.serac.planner.schema.HiddenColumn;
import io.serac.planner.split.ScanFile;
import io.serac.plugin.read.FilesPageSource;
import io.serac.plugin.read.Rows;
import io.serac.plugin.read.TableReader;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.connector.MemoryContext;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.type.DateTimeEncoding;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.IntegerType.INTEGER;
import static io.trino.spi.type.TimeZoneKey.UTC_KEY;
import static io.trino.spi.type.TimestampWithTimeZoneType.TIMESTAMP_TZ_MILLIS;
import static io.trino.spi.type.TypeUtils.writeNativeValue;
import static io.trino.spi.type.VarcharType.VARCHAR;

/// Reads a split's changed rows.
///
/// A split with both sides takes three passes: it counts the rows of the smaller side, returns those of the larger side
/// that find no partner, and reads the smaller side again for those that were left without one.
final class ChangePageSource
        extends FilesPageSource
{
    /// @param constants the values of [ChangesHandle#CHANGE_COLUMNS]
    private record Side(List<ScanFile> files, Map<String, ScanFile> counterparts, TableReader reader, TableReader otherReader, List<Block> constants) {}

    /// @param changes keeps those of a page's rows that are to be returned
    private record Pass(Side side, Iterator<ScanFile> files, UnaryOperator<Page> changes)
    {
        Pass(Side side, UnaryOperator<Page> changes)
        {
            this(side, side.files().iterator(), changes);
        }
    }

    private final List<Column> stored;
    // For each output, its channel in the stored columns, or the complement of its index among the constants
    private final int[] channels;
    private final Queue<Pass> passes = new ArrayDeque<>();
    private @Nullable CarriedRows carried;
    private long positionsBytes;

    ChangePageSource(ChangeSplit split, Function<SnapshotFiles, TableReader> readers, Supplier<CarriedRows> carriedRows, List<Column> outputs, MemoryContext memory)
    {
        super(memory);
        TableReader before = readers.apply(split.commit().before());
        TableReader after = readers.apply(split.commit().after());
        Side deleted = side(split.deleted(), before, after, constants("delete", split.commit()));
        Side inserted = side(split.inserted(), after, before, constants("insert", split.commit()));

        if (deleted.files().isEmpty() || inserted.files().isEmpty()) {
            stored = outputs.stream().filter(column -> !ChangesHandle.CHANGE_COLUMNS.contains(column)).distinct().toList();
            passes.add(new Pass(deleted.files().isEmpty() ? inserted : deleted, page -> page));
        }
        else {
            CarriedRows rows = carriedRows.get();
            carried = rows;
            stored = rows.columns();
            boolean fewerDeleted = mostRows(deleted.files()) <= mostRows(inserted.files());
            Side smaller = fewerDeleted ? deleted : inserted;
            passes.add(new Pass(smaller, page -> {
                rows.count(page);
                return page.getRegion(0, 0);
            }));
            passes.add(new Pass(fewerDeleted ? inserted : deleted, page -> rows.take(page, false)));
            passes.add(new Pass(smaller, Iterators.filter(smaller.files().iterator(), _ -> !rows.isEmpty()), page -> rows.take(page, true)));
        }
        channels = outputs.stream().mapToInt(column -> stored.contains(column) ? stored.indexOf(column) : ~ChangesHandle.CHANGE_COLUMNS.indexOf(column)).toArray();
    }

    static long mostRows(List<ScanFile> files)
    {
        return files.stream().mapToLong(file -> Math.max(0, file.file().recordCount())).sum();
    }

    @Override
    public @Nullable SourcePage getNextSourcePage()
    {
        Pass pass = passes.peek();
        if (pass == null) {
            return null;
        }
        Rows rows = current();
        if (rows == null && !pass.files().hasNext()) {
            passes.remove();
            return null;
        }
        SourcePage read = (rows == null ? start(open(pass.side(), pass.files().next())) : rows).next();
        Page page = read == null ? null : pass.changes().apply(read.getPage());
        reportMemory(pass.side().reader().retainedBytes() + pass.side().otherReader().retainedBytes() + positionsBytes + (carried == null ? 0 : carried.retainedBytes()));
        if (page == null || page.getPositionCount() == 0) {
            return null;
        }
        return SourcePage.create(new Page(page.getPositionCount(), Arrays.stream(channels)
                .mapToObj(channel -> channel >= 0 ? page.getBlock(channel) : RunLengthEncodedBlock.create(pass.side().constants().get(~channel), page.getPositionCount()))
                .toArray(Block[]::new)));
    }

    @Override
    public boolean isFinished()
    {
        return passes.isEmpty();
    }

    @Override
    public void close()
    {
        passes.clear();
        carried = null;
        super.close();
    }

    private Rows open(Side side, ScanFile file)
    {
        ScanFile counterpart = side.counterparts().get(file.file().path());
        if (counterpart == null) {
            positionsBytes = 0;
            return side.reader().read(file, stored, memory());
        }
        Roaring64NavigableMap changed = livePositions(side.reader(), file);
        changed.andNot(livePositions(side.otherReader(), counterpart.withPart(file.part())));
        positionsBytes = changed.getLongCardinality() * Long.BYTES;
        reportMemory(positionsBytes);
        return side.reader().readPositions(file, stored, changed.toArray());
    }

    private Roaring64NavigableMap livePositions(TableReader reader, ScanFile file)
    {
        Roaring64NavigableMap live = new Roaring64NavigableMap();
        reader.read(file, List.of(HiddenColumn.POSITION.column()), memory()).drain(page -> {
            Block positions = page.getBlock(0);
            for (int row = 0; row < positions.getPositionCount(); row++) {
                live.addLong(BIGINT.getLong(positions, row));
            }
        });
        return live;
    }

    private static Side side(ChangeSplit.Side side, TableReader reader, TableReader otherReader, List<Block> constants)
    {
        Map<String, ScanFile> counterparts = new HashMap<>();
        side.counterparts().decode().forEach(file -> counterparts.put(file.file().path(), file));
        return new Side(side.files().decode(), counterparts, reader, otherReader, constants);
    }

    private static List<Block> constants(String changeType, ChangeSplit.Commit commit)
    {
        return List.of(
                writeNativeValue(VARCHAR, utf8Slice(changeType)),
                writeNativeValue(BIGINT, commit.after().snapshotId().orElseThrow()),
                writeNativeValue(TIMESTAMP_TZ_MILLIS, DateTimeEncoding.packDateTimeWithZone(commit.timestampMillis(), UTC_KEY)),
                writeNativeValue(INTEGER, (long) commit.ordinal()));
    }
}
