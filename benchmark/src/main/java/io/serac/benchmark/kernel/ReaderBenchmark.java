package io.serac.benchmark.kernel;

import io.airlift.slice.Slice;
import io.serac.common.filter.Filter;
import io.serac.reader.BufferPool;
import io.serac.reader.FileField;
import io.serac.reader.ParquetFile;
import io.serac.reader.ParquetFooter;
import io.serac.reader.Projection;
import io.serac.reader.ReadOptions;
import io.serac.reader.ReadRequest;
import io.serac.reader.RowReader;
import io.serac.reader.RowSelection;
import io.serac.writer.WriteOptions;
import io.trino.filesystem.Location;
import io.trino.filesystem.memory.MemoryInputFile;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.predicate.Domain;
import org.apache.parquet.format.CompressionCodec;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.infra.Blackhole;

import java.io.IOException;
import java.util.List;
import java.util.Optional;

import static io.airlift.slice.Slices.wrappedBuffer;

/// The time to read a million rows. The file is not compressed, so that the decoders show.
@SuppressWarnings("NullAway.Init")
public class ReaderBenchmark
        extends Kernel
{
    private final ReadOptions options = new ReadOptions(Optional.empty(), new BufferPool(64 << 20), true, true);

    @Param
    public SampleColumn column;

    private Slice bytes;

    @Setup
    public void writeFile()
            throws IOException
    {
        bytes = wrappedBuffer(column.write(column.pages(), WriteOptions.builder().codec(CompressionCodec.UNCOMPRESSED).build()));
    }

    @Benchmark
    public void decode(Blackhole blackhole)
            throws IOException
    {
        read(Domain.all(column.type()), blackhole);
    }

    @Benchmark
    public void filter(Blackhole blackhole)
            throws IOException
    {
        read(column.hundredth(), blackhole);
    }

    private void read(Domain domain, Blackhole blackhole)
            throws IOException
    {
        try (ParquetFile file = new ParquetFile(new MemoryInputFile(Location.of("memory:///sample"), bytes), bytes.length(), options)) {
            ParquetFooter footer = file.readFooter();
            Projection value = new Projection.Primitive((FileField.Primitive) footer.schema().fields().getFirst(), column.type());
            try (RowReader reader = file.read(footer, new ReadRequest(List.of(value), Filter.in(value, domain), 0, Long.MAX_VALUE, RowSelection.all()))) {
                while (!reader.isFinished()) {
                    SourcePage page = reader.next();
                    if (page != null) {
                        blackhole.consume(page.getBlock(0));
                    }
                }
            }
        }
    }
}
