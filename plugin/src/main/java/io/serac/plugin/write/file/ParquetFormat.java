package io.serac.plugin.write.file;

import com.google.common.collect.Streams;
import io.serac.planner.schema.IcebergTypes;
import io.serac.plugin.batch.FormatWriter;
import io.serac.plugin.table.WriteProperties;
import io.serac.writer.ParquetFileWriter;
import io.serac.writer.WriteField;
import io.serac.writer.WriteOptions;
import io.serac.writer.WriterWorkspace;
import io.serac.writer.WrittenFile;
import io.trino.spi.Page;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeManager;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.GeographyType;
import org.apache.parquet.format.GeometryType;
import org.apache.parquet.format.LogicalType;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

import static org.apache.iceberg.TableProperties.PARQUET_BLOOM_FILTER_COLUMN_ENABLED_PREFIX;
import static org.apache.iceberg.TableProperties.PARQUET_BLOOM_FILTER_COLUMN_FPP_DEFAULT;
import static org.apache.iceberg.TableProperties.PARQUET_BLOOM_FILTER_COLUMN_FPP_PREFIX;
import static org.apache.iceberg.TableProperties.PARQUET_BLOOM_FILTER_MAX_BYTES;
import static org.apache.iceberg.TableProperties.PARQUET_BLOOM_FILTER_MAX_BYTES_DEFAULT;

/// Writes Parquet files as a table's `write.parquet.*` properties say.
final class ParquetFormat
        implements FormatWriter.Factory
{
    private final List<WriteField> fields;
    private final WriteOptions options;
    private final WriterWorkspace workspace = new WriterWorkspace();

    ParquetFormat(List<NestedField> columns, WriteProperties properties, TypeManager typeManager)
    {
        fields = columns.stream().map(column -> field(column, IcebergTypes.inFiles(column.type(), typeManager))).toList();
        options = options(new Schema(columns), properties);
    }

    @Override
    public FileFormat format()
    {
        return FileFormat.PARQUET;
    }

    @Override
    public FormatWriter create(OutputStream output)
    {
        return new Adapter(new ParquetFileWriter(output, fields, options, workspace));
    }

    @Override
    public long retainedBytes()
    {
        return workspace.retainedBytes();
    }

    @Override
    public void close()
    {
        workspace.close();
    }

    private static WriteField field(NestedField field, Type type)
    {
        if (field.type() instanceof Types.FixedType fixed) {
            return WriteField.fixed(field.name(), field.fieldId(), field.isRequired(), fixed.length());
        }
        if (IcebergTypes.isSpatial(field.type())) {
            // A geography's edges are spherical, which is Parquet's default
            return WriteField.shape(field.name(), field.fieldId(), field.isRequired(), field.type() instanceof Types.GeometryType geometry
                    ? LogicalType.GEOMETRY(new GeometryType().setCrs(geometry.crs()))
                    : LogicalType.GEOGRAPHY(new GeographyType().setCrs(((Types.GeographyType) field.type()).crs())));
        }
        List<NestedField> children = field.type().isNestedType() ? field.type().asNestedType().fields() : List.of();
        return WriteField.nested(field.name(), field.fieldId(), field.isRequired(), type, Streams.zip(children.stream(), type.getTypeParameters().stream(), ParquetFormat::field).toList());
    }

    private static WriteOptions options(Schema schema, WriteProperties properties)
    {
        WriteOptions.Builder options = WriteOptions.builder();
        Optional.ofNullable(ParquetFormat.class.getPackage().getImplementationVersion()).ifPresent(options::version);
        properties.get(TableProperties.PARQUET_COMPRESSION, ParquetFormat::codec).ifPresent(options::codec);
        properties.get(TableProperties.PARQUET_COMPRESSION_LEVEL, Integer::parseInt).ifPresent(options::compressionLevel);
        properties.positive(TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES).ifPresent(options::rowGroupBytes);
        properties.positiveInt(TableProperties.PARQUET_PAGE_SIZE_BYTES).ifPresent(options::pageBytes);
        properties.positiveInt(TableProperties.PARQUET_PAGE_ROW_LIMIT).ifPresent(options::pageRows);
        properties.get(TableProperties.PARQUET_DICT_SIZE_BYTES, Integer::parseInt).ifPresent(options::dictionaryBytes);
        for (String column : properties.suffixes(PARQUET_BLOOM_FILTER_COLUMN_ENABLED_PREFIX)) {
            // The property outlives a column that is dropped
            if (schema.caseInsensitiveFindField(column) instanceof NestedField field && properties.flag(PARQUET_BLOOM_FILTER_COLUMN_ENABLED_PREFIX + column, false)) {
                options.bloomFilter(
                        field.fieldId(),
                        properties.get(PARQUET_BLOOM_FILTER_COLUMN_FPP_PREFIX + column, Double::parseDouble).orElse(PARQUET_BLOOM_FILTER_COLUMN_FPP_DEFAULT),
                        properties.positiveInt(PARQUET_BLOOM_FILTER_MAX_BYTES).orElse(PARQUET_BLOOM_FILTER_MAX_BYTES_DEFAULT));
            }
        }
        return options.build();
    }

    private static CompressionCodec codec(String name)
    {
        return switch (name) {
            case "none", "uncompressed" -> CompressionCodec.UNCOMPRESSED;
            case "zstd", "snappy", "gzip", "lz4", "lz4_raw" -> CompressionCodec.valueOf(name.toUpperCase(Locale.ENGLISH));
            default -> throw new IllegalArgumentException(name);
        };
    }

    private record Adapter(ParquetFileWriter writer)
            implements FormatWriter
    {
        @Override
        public void write(Page page, int[] positions, int offset, int length)
                throws IOException
        {
            writer.write(page, positions, offset, length);
        }

        @Override
        public void write(Page page)
                throws IOException
        {
            writer.write(page);
        }

        @Override
        public long estimatedFileBytes()
        {
            return writer.estimatedFileBytes();
        }

        @Override
        public long retainedBytes()
        {
            return writer.retainedBytes();
        }

        @Override
        public void flush()
                throws IOException
        {
            writer.flushRowGroup();
        }

        @Override
        public WrittenFile finish()
                throws IOException
        {
            return writer.finish();
        }
    }
}
