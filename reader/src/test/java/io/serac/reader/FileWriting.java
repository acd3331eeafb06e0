package io.serac.reader;

import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.column.values.deltalengthbytearray.DeltaLengthByteArrayValuesWriter;
import org.apache.parquet.column.values.factory.DefaultValuesWriterFactory;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.GroupWriter;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

/// Writes test files with parquet-java.
final class FileWriting
{
    private FileWriting() {}

    interface Content
    {
        void write(ParquetFileWriter writer)
                throws IOException;
    }

    static byte[] write(MessageType schema, ParquetProperties properties, Content content)
    {
        try {
            Path path = Files.createTempFile("reader", ".parquet");
            try {
                ParquetFileWriter writer = new ParquetFileWriter(new LocalOutputFile(path), schema, ParquetFileWriter.Mode.OVERWRITE, 1 << 30, 0, null, properties);
                writer.start();
                content.write(writer);
                writer.end(Map.of());
                return Files.readAllBytes(path);
            }
            finally {
                Files.delete(path);
            }
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static byte[] write(MessageType schema, ParquetProperties properties, CompressionCodecName codec, List<List<Group>> rowGroups)
    {
        CodecFactory codecs = new CodecFactory(new PlainParquetConfiguration(), 1024);
        byte[] file = write(schema, properties, writer -> {
            for (List<Group> rows : rowGroups) {
                try (ColumnChunkPageWriteStore pages = new ColumnChunkPageWriteStore(codecs.getCompressor(codec), schema, properties.getAllocator(), properties.getColumnIndexTruncateLength(), properties.getPageWriteChecksumEnabled());
                        ColumnWriteStore columns = properties.newColumnWriteStore(schema, pages, pages)) {
                    RecordConsumer consumer = new ColumnIOFactory().getColumnIO(schema).getRecordWriter(columns);
                    rows.forEach(new GroupWriter(consumer, schema)::write);
                    consumer.flush();
                    writer.startBlock(rows.size());
                    columns.flush();
                    pages.flushToFileWriter(writer);
                    writer.endBlock();
                }
            }
        });
        codecs.release();
        return file;
    }

    /// The encoding of strings that Trino's own writer falls back to.
    static ParquetProperties.Builder withDeltaLengthStrings(ParquetProperties.Builder builder)
    {
        return builder.withValuesWriterFactory(new DefaultValuesWriterFactory()
        {
            @Override
            public ValuesWriter newValuesWriter(ColumnDescriptor column)
            {
                if (column.getPrimitiveType().getPrimitiveTypeName() == PrimitiveTypeName.BINARY) {
                    return new DeltaLengthByteArrayValuesWriter(64, 1024, HeapByteBufferAllocator.getInstance());
                }
                return super.newValuesWriter(column);
            }
        });
    }

    static int footerStart(byte[] file)
    {
        return file.length - 8 - ByteBuffer.wrap(file).order(LITTLE_ENDIAN).getInt(file.length - 8);
    }

    static FileMetaData footer(byte[] file)
            throws IOException
    {
        return Util.readFileMetaData(new ByteArrayInputStream(file, footerStart(file), file.length));
    }

    static byte[] editFooter(byte[] file, Consumer<FileMetaData> edit)
    {
        try {
            int start = footerStart(file);
            FileMetaData footer = footer(file);
            edit.accept(footer);
            ByteArrayOutputStream output = new ByteArrayOutputStream();
            output.write(file, 0, start);
            Util.writeFileMetaData(footer, output);
            output.write(ByteBuffer.allocate(8).order(LITTLE_ENDIAN).putInt(output.size() - start).put(file, file.length - 4, 4).array());
            return output.toByteArray();
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static byte[] withoutPageIndexes(byte[] file)
    {
        return editFooter(file, footer -> footer.getRow_groups().forEach(rowGroup -> rowGroup.getColumns().forEach(chunk -> {
            chunk.unsetColumn_index_offset();
            chunk.unsetOffset_index_offset();
        })));
    }

    /// Puts unused bytes before the footer, so that the file is no longer small enough to be fetched whole.
    static byte[] enlarge(byte[] file)
    {
        int start = footerStart(file);
        int padding = 2 * 1024 * 1024;
        return ByteBuffer.allocate(file.length + padding).put(file, 0, start).put(start + padding, file, start, file.length - start).array();
    }
}
