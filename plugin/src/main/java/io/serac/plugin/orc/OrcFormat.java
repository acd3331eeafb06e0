package io.serac.plugin.orc;

import com.google.common.base.Splitter;
import io.airlift.slice.OutputStreamSliceOutput;
import io.airlift.units.DataSize;
import io.serac.planner.manifest.OrcTimestamps;
import io.serac.planner.schema.IcebergTypes;
import io.serac.plugin.batch.BatchWriter;
import io.serac.plugin.batch.FormatWriter;
import io.serac.plugin.batch.PageInspector;
import io.serac.plugin.table.WriteProperties;
import io.trino.orc.OrcDataSink;
import io.trino.orc.OrcWriteValidation.OrcWriteValidationMode;
import io.trino.orc.OrcWriter;
import io.trino.orc.OrcWriterOptions;
import io.trino.orc.OrcWriterStats;
import io.trino.orc.metadata.ColumnMetadata;
import io.trino.orc.metadata.CompressionKind;
import io.trino.orc.metadata.OrcType;
import io.trino.orc.stream.OrcDataOutput;
import io.trino.spi.Page;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Block;
import io.trino.spi.type.TimestampType;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeManager;
import io.trino.spi.type.TypeUtils;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Types.NestedField;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.Set;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static io.trino.spi.type.Timestamps.MILLISECONDS_PER_SECOND;
import static java.util.Locale.ENGLISH;

/// Writes ORC files as a table's `write.orc.*` properties say.
public final class OrcFormat
        implements FormatWriter.Factory
{
    // The library asks for somewhere to count its work
    private static final OrcWriterStats STATS = new OrcWriterStats();

    private final List<NestedField> columns;
    private final List<Type> types;
    private final ColumnMetadata<OrcType> orcTypes;
    private final CompressionKind codec;
    private final OrcWriterOptions options;

    public OrcFormat(List<NestedField> columns, WriteProperties properties, TypeManager typeManager)
    {
        this.columns = columns;
        types = columns.stream().map(column -> IcebergTypes.inFiles(column.type(), typeManager)).toList();
        orcTypes = OrcTypes.of(columns);
        codec = properties.get(TableProperties.ORC_COMPRESSION, OrcFormat::codec).orElse(CompressionKind.ZSTD);
        long stripeBytes = Math.min(properties.positive(TableProperties.ORC_STRIPE_SIZE_BYTES).orElse(TableProperties.ORC_STRIPE_SIZE_BYTES_DEFAULT), 1 << 30);
        Set<String> bloomColumns = Set.copyOf(properties.get(TableProperties.ORC_BLOOM_FILTER_COLUMNS, Splitter.on(',').trimResults()::splitToList).orElse(List.of()));
        options = new OrcWriterOptions()
                .withStripeMinSize(DataSize.ofBytes(stripeBytes / 2))
                .withStripeMaxSize(DataSize.ofBytes(stripeBytes))
                .withBloomFilterColumns(columns.stream().map(NestedField::name).filter(name -> bloomColumns.contains(name.toLowerCase(ENGLISH))).collect(toImmutableSet()))
                .withBloomFilterFpp(properties.get(TableProperties.ORC_BLOOM_FILTER_FPP, OrcFormat::probability).orElse(TableProperties.ORC_BLOOM_FILTER_FPP_DEFAULT));
    }

    @Override
    public FileFormat format()
    {
        return FileFormat.ORC;
    }

    @Override
    public FormatWriter create(OutputStream output)
    {
        return new Writer(output);
    }

    private static CompressionKind codec(String name)
    {
        return name.equals("uncompressed") ? CompressionKind.NONE : CompressionKind.valueOf(name.toUpperCase(ENGLISH));
    }

    private static double probability(String text)
    {
        double probability = Double.parseDouble(text);
        checkArgument(probability > 0 && probability < 1);
        return probability;
    }

    /// ORC rounds a timestamp's seconds toward zero, so the last second of 1969 would read back as the first of 1970.
    private static void checkTimestamps(String name, Type type, Block values)
    {
        if (!(type instanceof TimestampType || type instanceof TimestampWithTimeZoneType)) {
            return;
        }
        for (int position = 0; position < values.getPositionCount(); position++) {
            long millis = OrcTimestamps.millis(TypeUtils.readNativeValue(type, values, position));
            if (millis < 0 && millis > -MILLISECONDS_PER_SECOND) {
                throw new TrinoException(NOT_SUPPORTED, "Column %s has a timestamp in the last second of 1969, which ORC files cannot hold".formatted(name));
            }
        }
    }

    private final class Writer
            extends BatchWriter
    {
        private final OrcWriter writer;

        private Writer(OutputStream output)
        {
            super(output, new PageInspector(columns, types, OrcFormat::checkTimestamps));
            List<String> names = columns.stream().map(NestedField::name).toList();
            writer = new OrcWriter(new Sink(new OutputStreamSliceOutput(output())), names, types, orcTypes, codec, options, Map.of(), false, OrcWriteValidationMode.HASHED, STATS);
        }

        @Override
        protected void encode(Page page)
                throws IOException
        {
            writer.write(page);
        }

        @Override
        public long estimatedFileBytes()
        {
            return writer.getWrittenBytes() + writer.getBufferedBytes();
        }

        @Override
        public long retainedBytes()
        {
            return writer.getRetainedBytes();
        }

        /// Only the library can end a stripe.
        @Override
        public void flush() {}

        @Override
        protected List<Long> complete()
                throws IOException
        {
            writer.close();
            return writer.getStripeOffsets();
        }
    }

    private record Sink(OutputStreamSliceOutput output)
            implements OrcDataSink
    {
        @Override
        public long size()
        {
            return output.longSize();
        }

        @Override
        public long getRetainedSizeInBytes()
        {
            return output.getRetainedSize();
        }

        @Override
        public void write(List<OrcDataOutput> parts)
        {
            parts.forEach(part -> part.writeData(output));
        }

        @Override
        public void close()
                throws IOException
        {
            output.close();
        }
    }
}
