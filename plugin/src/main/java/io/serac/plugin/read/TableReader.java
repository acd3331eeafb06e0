package io.serac.plugin.read;

import io.serac.common.filter.Filter;
import io.serac.planner.Scan;
import io.serac.planner.prune.Residual;
import io.serac.planner.schema.Column;
import io.serac.planner.split.ScanFile;
import io.serac.reader.RowSelection;
import io.trino.spi.connector.MemoryContext;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/// Reads the live rows of a scan's data files. All the splits that a task has of the scan share one, and with it the deletes.
public final class TableReader
{
    private final FileReader files;
    private final Scan scan;
    private final PositionDeletes positionDeletes;
    private final EqualityDeletes equalityDeletes;
    private final Map<Long, Filter<Column>> residuals = new ConcurrentHashMap<>();

    TableReader(FileReader files, Scan scan, TableReaders shared)
    {
        this.files = files;
        this.scan = scan;
        positionDeletes = new PositionDeletes(files, scan, shared.caches());
        equalityDeletes = new EqualityDeletes(files, scan, shared.caches(), shared.hashes());
    }

    public FileReader files()
    {
        return files;
    }

    public PositionDeletes positionDeletes()
    {
        return positionDeletes;
    }

    /// What the scan's splits hold together.
    public long retainedBytes()
    {
        return equalityDeletes.retainedBytes();
    }

    /// @param memory is charged for deletes while they load; from then on they count in [#retainedBytes()]
    public Rows read(ScanFile file, List<Column> columns, MemoryContext memory)
    {
        return read(files.open(file.file()), file, columns, memory);
    }

    /// Takes over a file that was opened ahead of time.
    Rows read(OpenFile open, ScanFile file, List<Column> columns, MemoryContext memory)
    {
        try {
            FileConstants constants = constants(file);
            FileRequest request = new FileRequest(columns, residual(file), file.part(), positionDeletes.liveRows(file), constants);
            if (ConstantRows.suffice(constants, columns, request.filter())) {
                open.close();
                return new ConstantRows(constants, request);
            }
            return Derivation.read(open, constants, request, equalityDeletes.applyingTo(file, memory));
        }
        catch (RuntimeException e) {
            open.close();
            throw e;
        }
    }

    /// Whether reading these columns takes anything from the file itself.
    boolean needsContent(ScanFile file, List<Column> columns)
    {
        return !ConstantRows.suffice(constants(file), columns, residual(file));
    }

    /// Reads the rows at these positions, whether or not they are live or match the filter.
    public Rows readPositions(ScanFile file, List<Column> columns, long[] sortedPositions)
    {
        OpenFile open = files.open(file.file());
        try {
            FileConstants constants = constants(file);
            return Derivation.read(open, constants, new FileRequest(columns, Filter.all(), ScanFile.Part.WHOLE, RowSelection.only(sortedPositions), constants), List.of());
        }
        catch (RuntimeException e) {
            open.close();
            throw e;
        }
    }

    private Filter<Column> residual(ScanFile file)
    {
        return residuals.computeIfAbsent(file.residual(), residual -> Residual.apply(residual, scan.filter()));
    }

    private FileConstants constants(ScanFile file)
    {
        return new FileConstants(file, scan.snapshot().layout(file.partition().specId()), files);
    }
}
