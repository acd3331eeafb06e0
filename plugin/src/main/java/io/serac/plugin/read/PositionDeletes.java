package io.serac.plugin.read;

import io.airlift.slice.Slice;
import io.serac.planner.DeleteIndex;
import io.serac.planner.Scan;
import io.serac.planner.schema.Column;
import io.serac.planner.split.PositionDeleteFile;
import io.serac.planner.split.ScanFile;
import io.serac.planner.split.StoredFile;
import io.serac.plugin.batch.NestedBlocks;
import io.serac.plugin.read.ReadCaches.DeleteSet;
import io.serac.reader.RowSelection;
import io.trino.filesystem.TrinoInput;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Block;
import org.apache.iceberg.FileFormat;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

import static io.airlift.slice.Slices.utf8Slice;
import static io.serac.common.SeracErrorCode.ICEBERG_BAD_DATA;
import static io.serac.common.SeracErrorCode.ICEBERG_INVALID_METADATA;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static org.apache.iceberg.MetadataColumns.DELETE_FILE_POS;

/// Loads position delete files and deletion vectors as bitmaps, once for each worker.
public final class PositionDeletes
{
    private static final List<Column> COLUMNS = List.of(DeleteIndex.DELETED_PATH, new Column(DELETE_FILE_POS.fieldId(), List.of(), DELETE_FILE_POS.name(), BIGINT));
    private static final int MAX_VECTOR_BYTES = 1 << 30;

    private record SelectionKey(String tableIdentity, String dataPath, List<PositionDeleteFile> deletes) {}

    private record Selection(RowSelection rows, int deleteFiles)
            implements DeleteSet
    {
        @Override
        public long retainedBytes()
        {
            return rows.retainedBytes() + 300L * deleteFiles;
        }
    }

    /// All that one delete file holds, by the path of the data file.
    private record Contents(Map<Slice, Roaring64NavigableMap> positions)
            implements DeleteSet
    {
        @Override
        public long retainedBytes()
        {
            return positions.entrySet().stream().mapToLong(entry -> 200 + entry.getKey().length() + entry.getValue().getLongSizeInBytes()).sum();
        }
    }

    private final FileReader files;
    private final Scan scan;
    private final ReadCaches caches;

    PositionDeletes(FileReader files, Scan scan, ReadCaches caches)
    {
        this.files = files;
        this.scan = scan;
        this.caches = caches;
    }

    RowSelection liveRows(ScanFile file)
    {
        if (file.deletes().own().isEmpty() && !file.deletes().sharedPositions()) {
            return RowSelection.all();
        }
        List<PositionDeleteFile> deletes = deleteFiles(file);
        SelectionKey key = new SelectionKey(scan.snapshot().tableIdentity(), file.file().path(), deletes);
        return caches.deleteSet(key, Selection.class, () -> new Selection(RowSelection.except(deletedPositions(file)), deletes.size())).rows();
    }

    /// A new bitmap of the file's rows that are deleted by position.
    public Roaring64NavigableMap deletedPositions(ScanFile file)
    {
        Roaring64NavigableMap deleted = new Roaring64NavigableMap();
        Slice path = utf8Slice(file.file().path());
        for (PositionDeleteFile delete : deleteFiles(file)) {
            if (delete.file().format() == FileFormat.PUFFIN) {
                deleted.or(readVector(delete));
                continue;
            }
            // Cached by the delete file too, since it may cover many data files, and a new delete leaves the old ones as they are
            ReadCaches.FileKey key = new ReadCaches.FileKey(scan.snapshot().tableIdentity(), delete.file().path(), delete.file().size());
            Roaring64NavigableMap positions = caches.deleteSet(key, Contents.class, () -> readContents(delete.file())).positions().get(path);
            if (positions != null) {
                deleted.or(positions);
            }
        }
        return deleted;
    }

    private List<PositionDeleteFile> deleteFiles(ScanFile file)
    {
        if (!file.deletes().sharedPositions()) {
            return file.deletes().own();
        }
        return Stream.concat(
                        file.deletes().own().stream(),
                        scan.deletes().sharedPositionDeletes(utf8Slice(file.file().path()), file.partition(), file.lineage().dataSequenceNumber()).map(PositionDeleteFile::of))
                .toList();
    }

    private Contents readContents(StoredFile file)
    {
        Map<Slice, Roaring64NavigableMap> byPath = new HashMap<>();
        files.readDeletes(file, COLUMNS, page -> {
            Block paths = page.getBlock(0);
            Block positions = page.getBlock(1);
            // hasNull() also counts a null in a dictionary that no row uses
            if (!NestedBlocks.present(paths).isAll() || !NestedBlocks.present(positions).isAll()) {
                throw new TrinoException(ICEBERG_BAD_DATA, "Position delete file %s has a row without a path or a position".formatted(file.path()));
            }
            int row = 0;
            while (row < page.getPositionCount()) {
                Slice path = VARCHAR.getSlice(paths, row).copy();
                Roaring64NavigableMap deleted = byPath.computeIfAbsent(path, _ -> new Roaring64NavigableMap());
                int dictionaryId = paths.getUnderlyingValuePosition(row);
                do {
                    deleted.addLong(BIGINT.getLong(positions, row++));
                }
                while (row < page.getPositionCount() && (paths.getUnderlyingValuePosition(row) == dictionaryId || VARCHAR.getSlice(paths, row).equals(path)));
            }
        });
        return new Contents(byPath);
    }

    private Roaring64NavigableMap readVector(PositionDeleteFile vector)
    {
        StoredFile file = vector.file();
        if (vector.offset() < 0 || vector.length() < 0 || vector.length() > MAX_VECTOR_BYTES || vector.offset() > file.size() - vector.length()) {
            throw new TrinoException(ICEBERG_INVALID_METADATA, "A manifest places a deletion vector outside its file %s".formatted(file.path()));
        }
        byte[] bytes = files.ask(file, inputFile -> {
            try (TrinoInput input = inputFile.newInput()) {
                return input.readFully(vector.offset(), (int) vector.length()).getBytes();
            }
        });
        return DeletionVectors.decode(bytes, file.recordCount(), file.path());
    }
}
