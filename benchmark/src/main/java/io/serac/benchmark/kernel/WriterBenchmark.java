package io.serac.benchmark.kernel;

import io.serac.writer.WriteOptions;
import io.trino.parquet.writer.ParquetSchemaConverter;
import io.trino.parquet.writer.ParquetWriter;
import io.trino.parquet.writer.ParquetWriterOptions;
import io.trino.spi.Page;
import org.apache.parquet.format.CompressionCodec;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/// The time to write a million rows with zstd, each writer at its defaults.
@SuppressWarnings("NullAway.Init")
public class WriterBenchmark
        extends Kernel
{
    @Param
    public SampleColumn column;

    private List<Page> pages;

    @Setup
    public void createPages()
    {
        pages = column.pages();
    }

    @Benchmark
    public byte[] serac()
            throws IOException
    {
        return column.write(pages, WriteOptions.builder().build());
    }

    @Benchmark
    public byte[] trino()
            throws IOException
    {
        ParquetSchemaConverter schema = new ParquetSchemaConverter(List.of(column.type()), List.of("value"), false, false);
        ParquetWriterOptions options = ParquetWriterOptions.builder().build();
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        try (ParquetWriter writer = new ParquetWriter(output, schema.getMessageType(), schema.getPrimitiveTypes(), options, CompressionCodec.ZSTD, "benchmark", Optional.empty(), Optional.empty())) {
            for (Page page : pages) {
                writer.write(page);
            }
        }
        return output.toByteArray();
    }
}
