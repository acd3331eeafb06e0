package io.serac.plugin.read;

import com.google.common.hash.HashCode;
import io.serac.catalog.Storage;
import io.serac.planner.schema.Column;
import io.serac.planner.split.StoredFile;
import io.serac.plugin.avro.AvroFile;
import io.serac.plugin.orc.OrcFile;
import io.serac.plugin.scan.ScanSession;
import io.serac.plugin.table.TableVersion;
import io.serac.reader.ParquetFile;
import io.serac.reader.ReadOptions;
import io.serac.reader.io.FileInput;
import io.trino.filesystem.TrinoInputFile;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SourcePage;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

import static io.serac.common.SeracErrorCode.ICEBERG_BAD_DATA;
import static io.serac.common.SeracErrorCode.ICEBERG_FILESYSTEM_ERROR;
import static io.serac.common.SeracErrorCode.ICEBERG_MISSING_DATA;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;

/// Opens a table's data and delete files, each in its own format. Safe for use by many threads.
public final class FileReader
{
    private final Storage storage;
    private final String tableIdentity;
    private final HashCode reader;
    private final TableSchema schema;
    private final ReadCaches caches;
    private final ReadOptions options;
    private final boolean trustFileSizes;
    private final FieldMatcher fields;

    FileReader(ConnectorSession session, Storage storage, TableVersion version, TableReaders shared)
    {
        this.storage = storage;
        tableIdentity = version.files().tableIdentity();
        reader = SmallFileCache.reader(session.getIdentity());
        schema = new TableSchema(version, shared.typeManager());
        caches = shared.caches();
        options = new ReadOptions(
                storage.isLocal() ? Optional.empty() : Optional.of(shared.executor()),
                caches.buffers(),
                ScanSession.useParquetStatistics(session),
                ScanSession.useParquetBloomFilter(session));
        trustFileSizes = ScanSession.useFileSizeFromMetadata(session);
        fields = new FieldMatcher(schema);
    }

    public TableSchema schema()
    {
        return schema;
    }

    public OpenFile open(StoredFile file)
    {
        long size = trustFileSizes ? file.size() : ask(file, TrinoInputFile::length);
        ReadCaches.FileKey key = new ReadCaches.FileKey(tableIdentity, file.path(), size);
        TrinoInputFile stored = storage.fileSystem().newInputFile(storage.resolve(file.path()), size);
        TrinoInputFile input = options.prefetchExecutor().isPresent() ? caches.smallFiles().wrap(stored, key, reader) : stored;
        return switch (file.format()) {
            case PARQUET -> {
                ParquetFile parquet = new ParquetFile(input, size, options);
                yield new OpenParquetFile(parquet, () -> caches.footer(key, parquet::readFooter), file.path(), fields);
            }
            case ORC -> new OpenBatchFile(new FileInput("ORC", input, size, options), orc -> new OrcFile(orc, options), file.path(), fields);
            case AVRO -> new OpenBatchFile(new FileInput("Avro", input, size, options), AvroFile::new, file.path(), fields);
            default -> throw new TrinoException(NOT_SUPPORTED, "File %s is in the %s format, which is not supported".formatted(file.path(), file.format()));
        };
    }

    /// Passes every page of a delete file to the consumer.
    void readDeletes(StoredFile file, List<Column> columns, Consumer<SourcePage> consumer)
    {
        try (OpenFile open = open(file)) {
            for (Column column : columns) {
                if (!open.has(column)) {
                    throw new TrinoException(ICEBERG_BAD_DATA, "Delete file %s lacks column '%s'".formatted(file.path(), column.name()));
                }
            }
            open.read(FileRequest.whole(columns)).drain(consumer);
        }
    }

    interface Question<T>
    {
        T ask(TrinoInputFile file)
                throws IOException;
    }

    <T> T ask(StoredFile file, Question<T> question)
    {
        try {
            return question.ask(storage.fileSystem().newInputFile(storage.resolve(file.path())));
        }
        catch (FileNotFoundException e) {
            throw new TrinoException(ICEBERG_MISSING_DATA, "File %s does not exist".formatted(file.path()), e);
        }
        catch (IOException e) {
            throw new TrinoException(ICEBERG_FILESYSTEM_ERROR, "File %s cannot be read: %s".formatted(file.path(), e.getMessage()), e);
        }
    }
}
