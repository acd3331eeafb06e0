package io.serac.reader.metadata;

import io.serac.reader.FileField;

import java.util.List;

/// @param rowGroups those that have rows
public record FileMetadata(FileField.Struct schema, int rowCount, List<RowGroupMetadata> rowGroups, long retainedBytes) {}
