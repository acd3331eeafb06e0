package io.serac.plugin.avro;

import com.google.common.collect.Streams;
import io.airlift.slice.DynamicSliceOutput;
import io.serac.planner.schema.IcebergTypes;
import io.serac.plugin.batch.BatchWriter;
import io.serac.plugin.batch.FormatWriter;
import io.serac.plugin.batch.PageInspector;
import io.serac.plugin.table.WriteProperties;
import io.trino.spi.Page;
import io.trino.spi.TrinoException;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeManager;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.EncoderFactory;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.avro.AvroSchemaUtil;
import org.apache.iceberg.types.Types.NestedField;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;

import static io.serac.common.SeracErrorCode.ICEBERG_WRITER_OPEN_ERROR;

/// Writes Avro files as a table's `write.avro.*` properties say.
public final class AvroFormat
        implements FormatWriter.Factory
{
    private static final int BLOCK_BYTES = 128 << 10;

    private final List<NestedField> columns;
    private final List<Type> types;
    private final List<ValueEncoder> encoders;
    private final org.apache.avro.Schema schema;
    private final String icebergSchema;
    private final CodecFactory codec;
    private final DynamicSliceOutput record = new DynamicSliceOutput(1024);
    private final BinaryEncoder encoder = EncoderFactory.get().binaryEncoder(record, null);

    public AvroFormat(List<NestedField> columns, WriteProperties properties, TypeManager typeManager)
    {
        this.columns = columns;
        types = columns.stream().map(column -> IcebergTypes.inFiles(column.type(), typeManager)).toList();
        encoders = Streams.zip(columns.stream(), types.stream(), ValueEncoder::of).toList();
        schema = AvroSchemaUtil.convert(new Schema(columns), "table");
        icebergSchema = SchemaParser.toJson(new Schema(columns));
        Optional<Integer> level = properties.get(TableProperties.AVRO_COMPRESSION_LEVEL, Integer::parseInt);
        codec = properties.get(TableProperties.AVRO_COMPRESSION, name -> codec(name, level)).orElseGet(() -> codec("zstd", level));
    }

    @Override
    public FileFormat format()
    {
        return FileFormat.AVRO;
    }

    @Override
    public FormatWriter create(OutputStream output)
    {
        return new Writer(output);
    }

    @Override
    public long retainedBytes()
    {
        return record.getRetainedSize();
    }

    private static CodecFactory codec(String name, Optional<Integer> level)
    {
        return switch (name) {
            case "none", "uncompressed" -> CodecFactory.nullCodec();
            case "snappy" -> CodecFactory.snappyCodec();
            case "gzip" -> CodecFactory.deflateCodec(Math.clamp(level.orElse(CodecFactory.DEFAULT_DEFLATE_LEVEL), -1, 9));
            case "zstd" -> CodecFactory.zstandardCodec(level.orElse(CodecFactory.DEFAULT_ZSTANDARD_LEVEL), true, true);
            default -> throw new IllegalArgumentException(name);
        };
    }

    private final class Writer
            extends BatchWriter
    {
        private final DataFileWriter<Object> file = new DataFileWriter<>(new GenericDatumWriter<>());

        private Writer(OutputStream output)
        {
            super(output, new PageInspector(columns, types, (_, _, _) -> {}));
            try {
                file.setCodec(codec).setSyncInterval(BLOCK_BYTES).setMeta("iceberg.schema", icebergSchema).create(schema, output());
            }
            catch (IOException e) {
                throw new TrinoException(ICEBERG_WRITER_OPEN_ERROR, "Cannot start an Avro file: " + e.getMessage(), e);
            }
        }

        @Override
        protected void encode(Page page)
                throws IOException
        {
            for (int position = 0; position < page.getPositionCount(); position++) {
                record.reset();
                for (int channel = 0; channel < encoders.size(); channel++) {
                    encoders.get(channel).encode(page.getBlock(channel), position, encoder);
                }
                encoder.flush();
                file.appendEncoded(record.slice().toByteBuffer());
            }
        }

        @Override
        public long estimatedFileBytes()
        {
            return output().getCount();
        }

        /// A block, and its compressed copy.
        @Override
        public long retainedBytes()
        {
            return 2L * BLOCK_BYTES;
        }

        @Override
        public void flush()
                throws IOException
        {
            file.flush();
        }

        @Override
        protected List<Long> complete()
                throws IOException
        {
            file.close();
            return List.of();
        }
    }
}
