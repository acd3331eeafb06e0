package io.serac.plugin.write.change;

import com.google.common.collect.Streams;
import io.serac.planner.manifest.ManifestEntry;
import io.serac.plugin.batch.FormatWriter;
import io.serac.plugin.read.DeletionVectors;
import io.serac.plugin.table.WriteProperties;
import io.serac.plugin.write.file.DataWriters;
import io.serac.plugin.write.file.NewFile;
import io.serac.plugin.write.file.OutputFiles;
import io.serac.plugin.write.file.PartitionWriter;
import io.trino.spi.Page;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Block;
import io.trino.spi.block.LongArrayBlock;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.type.TypeUtils;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.MetricsModes;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.puffin.Blob;
import org.apache.iceberg.puffin.BlobMetadata;
import org.apache.iceberg.puffin.Puffin;
import org.apache.iceberg.puffin.PuffinWriter;
import org.apache.iceberg.types.Types.NestedField;
import org.roaringbitmap.longlong.LongIterator;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

import static io.serac.common.SeracErrorCode.ICEBERG_WRITER_DATA_ERROR;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static org.apache.iceberg.puffin.StandardBlobTypes.DV_V1;

/// Writes position deletes that each cover one data file.
public record DeleteWriter(BranchHead head, WriteProperties properties, OutputFiles files, DataWriters writers)
{
    private static final List<NestedField> COLUMNS = List.of(MetadataColumns.DELETE_FILE_PATH, MetadataColumns.DELETE_FILE_POS);
    private static final int PAGE_ROWS = 8192;

    public DeleteFile writePositionFile(Removals.Rows rows)
    {
        ManifestEntry data = rows.file().entry();
        FileFormat format = properties.get(TableProperties.DELETE_DEFAULT_FILE_FORMAT, FileFormat::fromString).orElseGet(() -> DataWriters.dataFormat(properties));
        List<NewFile> written = new ArrayList<>();
        try (FormatWriter.Factory factory = writers.format(format, COLUMNS, properties.forDeleteFiles())) {
            // Whole paths as bounds are how readers tell that the file has only one target
            PartitionWriter.Shared shared = new PartitionWriter.Shared(files, factory, COLUMNS, _ -> MetricsModes.Full.get(), Long.MAX_VALUE, 0, written::add);
            PartitionWriter writer = new PartitionWriter(shared, head.rows().version().files().layout(data.partition().specId()), data.partition());
            Block path = TypeUtils.writeNativeValue(VARCHAR, data.path());
            for (LongIterator positions = rows.positions().getLongIterator(); positions.hasNext(); ) {
                long[] batch = new long[PAGE_ROWS];
                int count = 0;
                while (count < batch.length && positions.hasNext()) {
                    batch[count++] = positions.next();
                }
                writer.write(new Page(RunLengthEncodedBlock.create(path, count), new LongArrayBlock(count, Optional.empty(), batch)), null, 0, count);
            }
            writer.endFile();
        }
        return written.getFirst().toDeleteFile(ContentFiles.positionDeletes(head.metadata(), data).withReferencedDataFile(rows.file().path()));
    }

    /// All vectors go into one Puffin file.
    public List<DeleteFile> writeVectors(List<Removals.Rows> vectors)
    {
        if (vectors.isEmpty()) {
            return List.of();
        }
        String path = files.newPath(FileFormat.PUFFIN);
        PuffinWriter writer = Puffin.write(head.transaction().table().io().newOutputFile(path)).createdBy("Serac").build();
        try (writer) {
            for (Removals.Rows rows : vectors) {
                Map<String, String> description = Map.of("referenced-data-file", rows.file().path(), "cardinality", Long.toString(rows.positions().getLongCardinality()));
                writer.add(new Blob(DV_V1, List.of(MetadataColumns.ROW_POSITION.fieldId()), -1, -1, DeletionVectors.frame(Positions.encode(rows.positions())), null, description));
            }
        }
        catch (IOException e) {
            throw new TrinoException(ICEBERG_WRITER_DATA_ERROR, "Cannot write file %s: %s".formatted(path, e.getMessage()), e);
        }
        return Streams.zip(vectors.stream(), writer.writtenBlobsMetadata().stream(), (rows, blob) -> vector(rows, blob, path, writer.fileSize())).toList();
    }

    private DeleteFile vector(Removals.Rows rows, BlobMetadata blob, String path, long fileSize)
    {
        return ContentFiles.positionDeletes(head.metadata(), rows.file().entry())
                .withPath(path)
                .withFormat(FileFormat.PUFFIN)
                .withFileSizeInBytes(fileSize)
                .withRecordCount(rows.positions().getLongCardinality())
                .withReferencedDataFile(rows.file().path())
                .withContentOffset(blob.offset())
                .withContentSizeInBytes(blob.length())
                .build();
    }
}
