package io.serac.plugin.read;

import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.deletes.PositionDeleteWriter;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.StructType;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;

import static com.google.common.collect.Iterables.getOnlyElement;
import static io.serac.plugin.TestingLake.lake;

/// A table that Iceberg's Java library writes, as Spark and Flink do. Rows are lists of values, and so are structs.
public record ForeignTable(String name, Table table)
{
    public static ForeignTable create(String name, Schema schema, PartitionSpec spec, int formatVersion)
    {
        return new ForeignTable(name, lake().iceberg().createTable(TableIdentifier.of("db", name), schema, spec, Map.of("format-version", String.valueOf(formatVersion))));
    }

    public static ForeignTable create(String name, int formatVersion, Types.NestedField... columns)
    {
        return create(name, new Schema(columns), PartitionSpec.unpartitioned(), formatVersion);
    }

    public static List<Object> row(Object... values)
    {
        return Arrays.asList(values);
    }

    @SafeVarargs
    public final DataFile append(List<Object>... rows)
    {
        return append(List.of(rows)).getFirst();
    }

    /// Commits a file for each partition that the rows fall in.
    public List<DataFile> append(List<List<Object>> rows)
    {
        List<DataFile> files = write(rows);
        AppendFiles append = table.newAppend();
        files.forEach(append::appendFile);
        append.commit();
        return files;
    }

    public List<DataFile> write(List<List<Object>> rows)
    {
        Map<PartitionKey, List<Record>> partitions = new LinkedHashMap<>();
        for (List<Object> row : rows) {
            Record record = record(table.schema().asStruct(), row);
            PartitionKey key = new PartitionKey(table.spec(), table.schema());
            key.partition(new InternalRecordWrapper(table.schema().asStruct()).wrap(record));
            partitions.computeIfAbsent(key, _ -> new ArrayList<>()).add(record);
        }
        return partitions.entrySet().stream().map(partition -> write(table.schema(), partition.getKey(), partition.getValue())).toList();
    }

    /// The file holds only the columns of `fileSchema`.
    public DataFile write(Schema fileSchema, StructLike partition, List<Record> records)
    {
        return unchecked(() -> {
            DataWriter<Record> writer = Parquet.writeData(newFile()).forTable(table).schema(fileSchema).withPartition(partition).createWriterFunc(GenericParquetWriter::create).build();
            try (writer) {
                writer.write(records);
            }
            return writer.toDataFile();
        });
    }

    /// An equality delete file in the spec and partition of `scope`.
    public DeleteFile equalityDeletes(ContentFile<?> scope, Schema rowSchema, List<Integer> keyIds, List<List<Object>> rows)
    {
        return unchecked(() -> {
            EqualityDeleteWriter<Record> writer = deletes(scope).rowSchema(rowSchema).equalityFieldIds(keyIds).createWriterFunc(GenericParquetWriter::create).buildEqualityWriter();
            try (writer) {
                rows.forEach(row -> writer.write(record(rowSchema.asStruct(), row)));
            }
            return writer.toDeleteFile();
        });
    }

    public void deleteKeys(DataFile scope, String column, Object... keys)
    {
        Schema key = table.schema().select(column);
        commit(equalityDeletes(scope, key, List.of(table.schema().findField(column).fieldId()), Arrays.stream(keys).map(value -> Collections.singletonList(value)).toList()));
    }

    /// One position delete file for the same positions of files that share a partition.
    public DeleteFile positionDeletes(List<DataFile> files, long... positions)
    {
        return unchecked(() -> {
            PositionDeleteWriter<Record> writer = deletes(files.getFirst()).buildPositionWriter();
            try (writer) {
                files.stream().map(DataFile::location).sorted().forEach(path -> Arrays.stream(positions).forEach(position -> writer.write(PositionDelete.<Record>create().set(path, position))));
            }
            return writer.toDeleteFile();
        });
    }

    public DeleteFile deletionVector(DataFile file, long... positions)
    {
        return unchecked(() -> {
            BaseDVFileWriter writer = new BaseDVFileWriter(OutputFileFactory.builderFor(table, 0, 0).format(FileFormat.PUFFIN).build(), _ -> null);
            try (writer) {
                Arrays.stream(positions).forEach(position -> writer.delete(file.location(), position, table.specs().get(file.specId()), file.partition()));
            }
            return getOnlyElement(writer.result().deleteFiles());
        });
    }

    public void commit(DeleteFile deletes)
    {
        table.newRowDelta().addDeletes(deletes).commit();
    }

    /// The first column of the result, sorted. `%s` stands for the table.
    public List<Object> column(String sql)
    {
        return lake().rows("SELECT * FROM (" + sql.formatted(name) + ") ORDER BY 1").stream().map(List::getFirst).toList();
    }

    public static Record record(StructType type, List<?> values)
    {
        Record record = GenericRecord.create(type);
        for (int index = 0; index < values.size(); index++) {
            Object value = values.get(index);
            record.set(index, value != null && type.fields().get(index).type() instanceof StructType struct ? record(struct, (List<?>) value) : value);
        }
        return record;
    }

    private Parquet.DeleteWriteBuilder deletes(ContentFile<?> scope)
    {
        return Parquet.writeDeletes(newFile()).withSpec(table.specs().get(scope.specId())).withPartition(scope.partition());
    }

    private OutputFile newFile()
    {
        return table.io().newOutputFile(table.location() + "/data/" + UUID.randomUUID() + ".parquet");
    }

    private static <T> T unchecked(Callable<T> work)
    {
        try {
            return work.call();
        }
        catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }
}
