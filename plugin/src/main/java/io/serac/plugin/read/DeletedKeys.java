package io.serac.plugin.read;

import io.serac.planner.schema.Column;
import io.serac.planner.split.StoredFile;
import io.trino.spi.BlocksHashFactory;
import io.trino.spi.connector.MemoryContext;
import io.trino.spi.connector.SourcePage;

import java.util.Collections;
import java.util.List;

/// The keys that some equality delete files remove, each with the newest file that has it. Immutable once loaded.
///
/// @param sequenceNumbers those of the files, newest first; the table of keys holds indexes into them
record DeletedKeys(List<Column> columns, List<Long> sequenceNumbers, KeyTable keys)
        implements ReadCaches.DeleteSet
{
    record Source(StoredFile file, long sequenceNumber) {}

    /// @param sources newest first
    /// @param memory hears of the keys as they come, so that too many fail the query before they fill the heap
    static DeletedKeys load(FileReader files, List<Column> columns, List<Source> sources, BlocksHashFactory hashes, MemoryContext memory)
    {
        KeyTable keys = columns.size() == 1 && IntegerKeyTable.supports(columns.getFirst().type())
                ? new IntegerKeyTable(columns.getFirst().type())
                : new RowKeyTable(hashes.create(columns.stream().map(Column::type).toList(), false, 1024));
        for (int index = 0; index < sources.size(); index++) {
            int age = index;
            files.readDeletes(sources.get(index).file(), columns, page -> {
                memory.setBytes(keys.peakBytes(page.getPositionCount()));
                keys.addAbsent(page.getPage(), age);
            });
        }
        keys.seal(memory);
        return new DeletedKeys(columns, sources.stream().map(Source::sequenceNumber).toList(), keys);
    }

    long newestSequenceNumber()
    {
        return sequenceNumbers.getFirst();
    }

    /// Leaves the rows that no delete file newer than their data file removes. Other columns are then decoded for those alone.
    void removeDeleted(SourcePage page, int[] keyChannels, long dataSequenceNumber)
    {
        if (page.getPositionCount() == 0) {
            return;
        }
        // The comparator never reports a match, so the search ends at the first file that is too old
        int newerFiles = -1 - Collections.binarySearch(sequenceNumbers, dataSequenceNumber, (delete, data) -> delete > data ? -1 : 1);
        int[] rows = keys.ages(page.getColumns(keyChannels));
        int kept = 0;
        for (int row = 0; row < rows.length; row++) {
            int age = rows[row];
            rows[kept] = row;
            kept += age >= newerFiles ? 1 : 0;
        }
        if (kept < rows.length) {
            page.selectPositions(rows, 0, kept);
        }
    }

    @Override
    public long retainedBytes()
    {
        return keys.retainedBytes() + 300L * sequenceNumbers.size();
    }
}
