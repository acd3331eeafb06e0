package io.serac.plugin.batch;

import io.serac.planner.split.ScanFile;
import io.serac.reader.FileField;
import io.serac.reader.Projection;

import java.util.List;

/// A file whose header or footer has been read.
public interface BatchFile
{
    FileField.Struct schema();

    /// @param columns distinct, and none of them a constant or the row position
    /// @param needsPositions whether anything looks at [Batches#firstRow()], which some formats pay for
    Batches read(List<Projection> columns, ScanFile.Part part, boolean needsPositions);
}
