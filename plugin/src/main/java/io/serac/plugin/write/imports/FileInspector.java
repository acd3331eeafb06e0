package io.serac.plugin.write.imports;

import io.serac.catalog.Storage;
import io.serac.common.filter.Filter;
import io.serac.planner.prune.FileFilter;
import io.serac.planner.schema.Column;
import io.serac.planner.schema.IcebergTypes;
import io.serac.planner.schema.Layout;
import io.serac.planner.split.ScanFile;
import io.serac.planner.split.StoredFile;
import io.serac.plugin.avro.AvroFile;
import io.serac.plugin.orc.OrcFile;
import io.serac.plugin.read.FileReader;
import io.serac.plugin.read.FileRequest;
import io.serac.plugin.read.OpenFile;
import io.serac.plugin.write.file.FileMetrics;
import io.serac.plugin.write.file.NewFile;
import io.serac.plugin.write.file.WriteTarget;
import io.serac.plugin.write.imports.HiveFolders.Listed;
import io.serac.plugin.write.partition.Partitions;
import io.serac.reader.BufferPool;
import io.serac.reader.FileField;
import io.serac.reader.ParquetFile;
import io.serac.reader.ParquetFooter;
import io.serac.reader.ReadOptions;
import io.serac.reader.RowSelection;
import io.serac.reader.io.FileInput;
import io.trino.spi.TrinoException;
import io.trino.spi.predicate.Domain;
import io.trino.spi.type.TypeManager;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetricsModes.MetricsMode;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;

import static io.trino.spi.StandardErrorCode.CONSTRAINT_VIOLATION;
import static io.trino.spi.StandardErrorCode.INVALID_PROCEDURE_ARGUMENT;

/// Checks, before a file is added, that the table can read it and that it breaks no constraint. Safe for use by many threads.
final class FileInspector
{
    private final Storage storage;
    private final Function<Integer, MetricsMode> metricsModes;
    private final List<Column> leaves;
    private final Schema schema;
    private final Layout layout;
    private final List<Column> columns;
    private final FileReader reader;
    private final Set<String> fieldNames = ConcurrentHashMap.newKeySet();

    FileInspector(Storage storage, WriteTarget target, FileReader reader, TypeManager typeManager)
    {
        this.storage = storage;
        schema = target.schema();
        layout = target.layout();
        metricsModes = FileMetrics.modes(target);
        this.reader = reader;
        columns = schema.columns().stream().map(field -> Column.of(field, typeManager)).toList();
        leaves = schema.idToName().keySet().stream()
                .flatMap(id -> Column.find(schema, id, typeManager).stream())
                .filter(FileFilter::hasMetrics)
                .toList();
    }

    /// The names of the fields of all inspected files, at any depth, as the files spell them.
    Set<String> fieldNames()
    {
        return fieldNames;
    }

    NewFile inspect(Listed listed, FileFormat format)
    {
        StoredFile file = new StoredFile(listed.location().toString(), format, listed.size(), rowCount(listed, format));
        FileRequest.Constants constants = (id, type) -> layout.identityValue(listed.partition(), id, type);
        FileMetrics metrics;
        try (OpenFile open = reader.open(file)) {
            if (columns.stream().noneMatch(open::has)) {
                throw new TrinoException(INVALID_PROCEDURE_ARGUMENT, "File %s has none of the table's columns".formatted(file.path()));
            }
            // The partition decides the value of an identity column, whatever the file holds
            List<Column> stored = leaves.stream().filter(leaf -> constants.find(leaf.id(), leaf.type()).isEmpty()).toList();
            metrics = FileMetrics.of(FooterMetrics.of(open, stored), schema.columns(), metricsModes);
            // Asking for no rows still binds each column's type
            open.read(new FileRequest(columns, Filter.none(), ScanFile.Part.WHOLE, RowSelection.all(), constants)).close();
        }
        for (Column column : columns) {
            if (schema.findField(column.id()).isRequired()) {
                checkNoNull(file, column, constants);
            }
        }
        return new NewFile(file, Partitions.encode(listed.partition(), layout), metrics, List.of(), 0);
    }

    private long rowCount(Listed listed, FileFormat format)
    {
        ReadOptions options = new ReadOptions(Optional.empty(), new BufferPool(0), false, false);
        if (format != FileFormat.PARQUET) {
            return countRows(listed, format, options);
        }
        try (ParquetFile file = new ParquetFile(storage.fileSystem().newInputFile(listed.location(), listed.size()), listed.size(), options)) {
            ParquetFooter footer = file.readFooter();
            checkIds(listed, footer.schema(), schema.asStruct());
            return footer.rowCount();
        }
    }

    private long countRows(Listed listed, FileFormat format, ReadOptions options)
    {
        try (FileInput input = new FileInput(format.name(), storage.fileSystem().newInputFile(listed.location(), listed.size()), listed.size(), options)) {
            try {
                checkIds(listed, (format == FileFormat.ORC ? new OrcFile(input, options) : new AvroFile(input)).schema(), schema.asStruct());
            }
            catch (IOException | RuntimeException e) {
                throw input.failure("the schema", e);
            }
        }
        LongAdder rows = new LongAdder();
        try (OpenFile open = reader.open(new StoredFile(listed.location().toString(), format, listed.size(), 0))) {
            open.read(new FileRequest(List.of(), Filter.all(), ScanFile.Part.WHOLE, RowSelection.all(), (_, _) -> Optional.empty())).drain(page -> rows.add(page.getPositionCount()));
        }
        return rows.sum();
    }

    /// Every reader prefers a field's id to its name, so an id that contradicts the name would mix columns up.
    private void checkIds(Listed listed, FileField field, org.apache.iceberg.types.Type type)
    {
        switch (field) {
            case FileField.Struct struct when type instanceof Types.StructType expected -> {
                for (FileField child : struct.fields()) {
                    fieldNames.add(child.name());
                    if (expected.caseInsensitiveField(child.name()) instanceof NestedField named) {
                        if (child.id().orElse(named.fieldId()) != named.fieldId()) {
                            throw new TrinoException(INVALID_PROCEDURE_ARGUMENT, "File %s gives column '%s' the field id %s, but the table gives it %s"
                                    .formatted(listed.location(), child.path(), child.id().orElseThrow(), named.fieldId()));
                        }
                        if (child.id().isEmpty() && reader.schema().namesInFiles(named).stream().noneMatch(child.name()::equalsIgnoreCase)) {
                            throw new TrinoException(INVALID_PROCEDURE_ARGUMENT, "File %s has no field ids, and in such files the table takes '%s' for an earlier column of that name"
                                    .formatted(listed.location(), child.path()));
                        }
                        checkIds(listed, child, named.type());
                    }
                }
            }
            case FileField.ListOf list when type instanceof Types.ListType expected -> checkIds(listed, list.element(), expected.elementType());
            case FileField.MapOf map when type instanceof Types.MapType expected -> {
                checkIds(listed, map.key(), expected.keyType());
                checkIds(listed, map.value(), expected.valueType());
            }
            default -> {}
        }
    }

    /// The filter lets statistics answer for most files.
    private void checkNoNull(StoredFile file, Column column, FileRequest.Constants constants)
    {
        Filter<Column> filter = IcebergTypes.isPrimitive(column.type()) ? Filter.in(column, Domain.onlyNull(column.type())) : Filter.all();
        try (OpenFile open = reader.open(file)) {
            open.read(new FileRequest(List.of(column), filter, ScanFile.Part.WHOLE, RowSelection.all(), constants)).drain(page -> {
                if (page.getPositionCount() > 0 && page.getBlock(0).hasNull()) {
                    throw new TrinoException(CONSTRAINT_VIOLATION, "NULL value not allowed for NOT NULL column: %s, in file %s".formatted(column.name(), file.path()));
                }
            });
        }
    }
}
