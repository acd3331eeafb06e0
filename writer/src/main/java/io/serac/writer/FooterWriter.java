package io.serac.writer;

import com.google.common.io.CountingOutputStream;
import io.trino.spi.TrinoException;
import org.apache.parquet.format.BloomFilterAlgorithm;
import org.apache.parquet.format.BloomFilterCompression;
import org.apache.parquet.format.BloomFilterHash;
import org.apache.parquet.format.BloomFilterHeader;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.SplitBlockAlgorithm;
import org.apache.parquet.format.TypeDefinedOrder;
import org.apache.parquet.format.Uncompressed;
import org.apache.parquet.format.Util;
import org.apache.parquet.format.XxHash;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

import static io.serac.common.SeracErrorCode.ICEBERG_LIMIT_EXCEEDED;
import static io.serac.format.ParquetLimits.MAX_FOOTER_BYTES;
import static java.lang.Math.toIntExact;
import static java.nio.charset.StandardCharsets.US_ASCII;

/// Writes all that is not a page: bloom filters after each row group, and page indexes and the footer at the end.
final class FooterWriter
{
    static final byte[] MAGIC = "PAR1".getBytes(US_ASCII);

    /// Estimates of a column chunk's metadata, on the heap and in the file.
    private static final int CHUNK_HEAP_BYTES = 600;
    private static final int CHUNK_FILE_BYTES = 100;

    private final List<RowGroup> rowGroups = new ArrayList<>();
    /// Until the end, chunks hold their indexes' offsets within these buffers.
    private final ByteSink columnIndexes = new ByteSink();
    private final ByteSink offsetIndexes = new ByteSink();
    private long chunkCount;

    /// @param start where the row group's first page is
    void addRowGroup(List<WrittenChunk> chunks, long start, long rowCount, CountingOutputStream output)
            throws IOException
    {
        RowGroup rowGroup = new RowGroup()
                .setNum_rows(rowCount)
                .setFile_offset(start)
                .setTotal_compressed_size(output.getCount() - start)
                .setTotal_byte_size(chunks.stream().mapToLong(chunk -> chunk.metadata().getTotal_uncompressed_size()).sum());
        for (WrittenChunk chunk : chunks) {
            if (chunk.bloomFilter() != null) {
                writeBloomFilter(chunk.bloomFilter(), chunk.metadata(), output);
            }
            ColumnChunk column = new ColumnChunk(0).setMeta_data(chunk.metadata());
            if (chunk.columnIndex() != null) {
                int offset = columnIndexes.size();
                Util.writeColumnIndex(chunk.columnIndex(), columnIndexes);
                column.setColumn_index_offset(offset).setColumn_index_length(columnIndexes.size() - offset);
            }
            int offset = offsetIndexes.size();
            Util.writeOffsetIndex(chunk.offsetIndex(), offsetIndexes);
            rowGroup.addToColumns(column.setOffset_index_offset(offset).setOffset_index_length(offsetIndexes.size() - offset));
        }
        rowGroups.add(rowGroup);
        chunkCount += chunks.size();
    }

    void finish(List<SchemaElement> schema, WriteOptions options, CountingOutputStream output)
            throws IOException
    {
        long columnIndexStart = output.getCount();
        columnIndexes.writeTo(output);
        long offsetIndexStart = output.getCount();
        offsetIndexes.writeTo(output);
        for (RowGroup rowGroup : rowGroups) {
            for (ColumnChunk column : rowGroup.getColumns()) {
                if (column.isSetColumn_index_offset()) {
                    column.setColumn_index_offset(columnIndexStart + column.getColumn_index_offset());
                }
                column.setOffset_index_offset(offsetIndexStart + column.getOffset_index_offset());
            }
        }

        FileMetaData metadata = new FileMetaData(1, schema, rowCount(), rowGroups).setCreated_by(options.createdBy());
        schema.stream().filter(SchemaElement::isSetType).forEach(_ -> metadata.addToColumn_orders(ColumnOrder.TYPE_ORDER(new TypeDefinedOrder())));
        options.metadata().forEach((key, value) -> metadata.addToKey_value_metadata(new KeyValue(key).setValue(value)));
        ByteSink footer = new ByteSink();
        Util.writeFileMetaData(metadata, footer);
        if (footer.size() > MAX_FOOTER_BYTES) {
            throw new TrinoException(ICEBERG_LIMIT_EXCEEDED, "A Parquet footer would exceed the limit of %s MB: write smaller files or larger row groups".formatted(MAX_FOOTER_BYTES >> 20));
        }
        footer.writeInt(footer.size());
        footer.write(MAGIC);
        footer.writeTo(output);
    }

    long rowCount()
    {
        return rowGroups.stream().mapToLong(RowGroup::getNum_rows).sum();
    }

    List<Long> rowGroupOffsets()
    {
        return rowGroups.stream().map(RowGroup::getFile_offset).toList();
    }

    long estimatedBytes()
    {
        return chunkCount * CHUNK_FILE_BYTES + columnIndexes.size() + offsetIndexes.size();
    }

    long retainedBytes()
    {
        return chunkCount * CHUNK_HEAP_BYTES + columnIndexes.retainedBytes() + offsetIndexes.retainedBytes();
    }

    private static void writeBloomFilter(byte[] bits, ColumnMetaData metadata, CountingOutputStream output)
            throws IOException
    {
        long start = output.getCount();
        Util.writeBloomFilterHeader(
                new BloomFilterHeader(
                        bits.length,
                        BloomFilterAlgorithm.BLOCK(new SplitBlockAlgorithm()),
                        BloomFilterHash.XXHASH(new XxHash()),
                        BloomFilterCompression.UNCOMPRESSED(new Uncompressed())),
                output);
        output.write(bits);
        metadata.setBloom_filter_offset(start).setBloom_filter_length(toIntExact(output.getCount() - start));
    }
}
