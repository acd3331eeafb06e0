package io.serac.benchmark.query;

import com.google.common.collect.Streams;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.encryption.EncryptedOutputFile;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.types.Types;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/// Writes tables with Iceberg's Java library and parquet-java, as Spark and Flink do.
final class LibraryWriter
        implements Closeable
{
    static final String CATALOG = "benchmark";

    private final JdbcCatalog catalog;

    /// Hadoop's default one leaves a checksum file beside each file, and starts `chmod` for each.
    static final class PlainFileSystem
            extends RawLocalFileSystem
    {
        @Override
        public void setPermission(org.apache.hadoop.fs.Path path, FsPermission permission) {}
    }

    LibraryWriter(Path database, String warehouse)
    {
        catalog = connect(url(database), warehouse);
        requireNamespace(Lakehouse.SCHEMA);
    }

    static String url(Path database)
    {
        return "jdbc:sqlite:%s?busy_timeout=30000".formatted(database.toUri());
    }

    static Path path(String location)
    {
        return Path.of(location.replaceFirst("^file:/+", "/"));
    }

    static JdbcCatalog connect(String databaseUrl, String warehouse)
    {
        JdbcCatalog catalog = new JdbcCatalog();
        Configuration configuration = new Configuration();
        configuration.set("fs.file.impl", PlainFileSystem.class.getName());
        catalog.setConf(configuration);
        catalog.initialize(CATALOG, Map.of("uri", databaseUrl, "warehouse", warehouse, "jdbc.schema-version", "V1"));
        return catalog;
    }

    void forget(String table)
    {
        catalog.dropTable(identifier(table), false);
    }

    List<String> dataFiles(String table)
            throws IOException
    {
        try (CloseableIterable<FileScanTask> tasks = catalog.loadTable(identifier(table)).newScan().planFiles()) {
            return Streams.stream(tasks).map(task -> path(task.file().location()).toString()).toList();
        }
    }

    void copy(String sourceName, String name)
            throws IOException
    {
        Table source = catalog.loadTable(identifier(sourceName));
        try (CloseableIterable<Record> rows = IcebergGenerics.read(source).reuseContainers().build()) {
            write(name, source.schema(), rows);
        }
    }

    /// The first column numbers the rows.
    void writeWide(String name, int columns, long rows)
            throws IOException
    {
        Schema schema = numbers(columns);
        SplittableRandom random = new SplittableRandom(1);
        GenericRecord template = GenericRecord.create(schema);
        write(name, schema, () -> LongStream.range(0, rows).<Record>mapToObj(row -> {
            GenericRecord record = template.copy();
            for (int column = 0; column < columns; column++) {
                record.set(column, column == 0 ? row : random.nextLong(1_000));
            }
            return record;
        }).iterator());
    }

    void deleteKeys(String name, String column, LongStream keys)
            throws IOException
    {
        Table table = catalog.loadTable(identifier(name));
        Schema keySchema = table.schema().select(column);
        EqualityDeleteWriter<Record> writer = new GenericFileWriterFactory.Builder(table)
                .equalityFieldIds(new int[] {keySchema.findField(column).fieldId()})
                .equalityDeleteRowSchema(keySchema)
                .build()
                .newEqualityDeleteWriter(newFile(table), table.spec(), null);
        try (writer) {
            GenericRecord template = GenericRecord.create(keySchema);
            keys.forEach(key -> writer.write(template.copy(column, key)));
        }
        table.newRowDelta().addDeletes(writer.toDeleteFile()).commit();
    }

    void createEmptyTables(String namespace, long count, int columns)
    {
        requireNamespace(namespace);
        for (int index = 0; index < count; index++) {
            TableIdentifier table = TableIdentifier.of(namespace, "table" + index);
            if (!catalog.tableExists(table)) {
                catalog.createTable(table, numbers(columns));
            }
        }
    }

    @Override
    public void close()
    {
        catalog.close();
    }

    private void write(String name, Schema schema, Iterable<Record> rows)
            throws IOException
    {
        Table table = catalog.createTable(identifier(name), schema);
        DataWriter<Record> writer = new GenericFileWriterFactory.Builder(table).build().newDataWriter(newFile(table), table.spec(), null);
        try (writer) {
            writer.write(rows);
        }
        table.newAppend().appendFile(writer.toDataFile()).commit();
    }

    private void requireNamespace(String name)
    {
        if (!catalog.namespaceExists(Namespace.of(name))) {
            catalog.createNamespace(Namespace.of(name));
        }
    }

    private static EncryptedOutputFile newFile(Table table)
    {
        return OutputFileFactory.builderFor(table, 0, 0).build().newOutputFile();
    }

    private static Schema numbers(int columns)
    {
        return new Schema(IntStream.range(0, columns).mapToObj(column -> Types.NestedField.optional(column + 1, "c" + column, Types.LongType.get())).toList());
    }

    private static TableIdentifier identifier(String table)
    {
        return TableIdentifier.of(Lakehouse.SCHEMA, table);
    }
}
