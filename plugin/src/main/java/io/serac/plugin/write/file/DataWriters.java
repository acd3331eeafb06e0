package io.serac.plugin.write.file;

import com.google.inject.Inject;
import io.serac.catalog.Storage;
import io.serac.plugin.avro.AvroFormat;
import io.serac.plugin.batch.FormatWriter;
import io.serac.plugin.ddl.property.NewTableConfig;
import io.serac.plugin.orc.OrcFormat;
import io.serac.plugin.table.WriteProperties;
import io.serac.plugin.write.WriteConfig;
import io.serac.plugin.write.WriteSession;
import io.serac.plugin.write.partition.Partitioner;
import io.trino.spi.PageIndexerFactory;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.type.TypeManager;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Types.NestedField;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;

/// Starts the writers of one node.
public final class DataWriters
{
    private final TypeManager typeManager;
    private final PageIndexerFactory indexers;
    private final WriteConfig config;
    private final Map<String, String> defaultCodecs;
    private final WriterMemory memory;

    @Inject
    public DataWriters(TypeManager typeManager, PageIndexerFactory indexers, WriteConfig config, NewTableConfig tableDefaults)
    {
        this.typeManager = typeManager;
        this.indexers = indexers;
        this.config = config;
        defaultCodecs = tableDefaults.getCompression().asProperties();
        memory = new WriterMemory(config.getBufferSize().toBytes());
    }

    public DataWriter create(ConnectorSession session, WriteTarget requested, Storage storage)
    {
        WriteTarget target = WriteSession.sortedWriting(session) ? requested : requested.unsorted();
        List<NestedField> columns = target.columns();
        List<NewFile> finished = new ArrayList<>();
        PartitionWriter.Shared shared = new PartitionWriter.Shared(
                new OutputFiles(storage, target),
                format(dataFormat(target.settings()), columns, target.settings()),
                columns,
                FileMetrics.modes(target),
                target.settings().positive(TableProperties.WRITE_TARGET_FILE_SIZE_BYTES).orElse(config.getTargetFileSize().toBytes()),
                target.sortOrderId(),
                finished::add);
        return new DataWriter(
                target.layout(),
                shared,
                finished,
                target.layout().unpartitioned() ? null : new Partitioner(target.layout(), columns, indexers),
                new DeferredRows(target, typeManager, config.getSpillFolder()),
                new ColumnSketches(target),
                new DataWriter.Limits(memory, WriteSession.openPartitions(session), WriteSession.idleFileSize(session).toBytes()));
    }

    /// Refuses a target that no writer could write.
    public void check(WriteTarget target)
    {
        format(dataFormat(target.settings()), target.columns(), target.settings()).close();
    }

    /// The one place that knows which formats can be written.
    public FormatWriter.Factory format(FileFormat format, List<NestedField> columns, WriteProperties given)
    {
        WriteProperties properties = given.withDefaults(defaultCodecs);
        return ConvertingFormat.of(columns, typeManager, stored -> switch (format) {
            case PARQUET -> new ParquetFormat(stored, properties, typeManager);
            case ORC -> new OrcFormat(stored, properties, typeManager);
            case AVRO -> new AvroFormat(stored, properties, typeManager);
            default -> throw new TrinoException(NOT_SUPPORTED, "Cannot write to table %s: writing %s files is not supported".formatted(properties.table(), format));
        });
    }

    public static FileFormat dataFormat(WriteProperties properties)
    {
        return properties.get(TableProperties.DEFAULT_FILE_FORMAT, FileFormat::fromString).orElse(FileFormat.PARQUET);
    }
}
