package io.serac.plugin.orc;

import io.airlift.units.DataSize;
import io.serac.common.filter.Filter;
import io.serac.planner.split.ScanFile;
import io.serac.plugin.batch.BatchFile;
import io.serac.plugin.batch.Batches;
import io.serac.reader.FileField;
import io.serac.reader.Projection;
import io.serac.reader.ReadOptions;
import io.serac.reader.decode.Mask;
import io.serac.reader.io.DataException;
import io.serac.reader.io.FileInput;
import io.trino.memory.context.AggregatedMemoryContext;
import io.trino.orc.AbstractOrcDataSource;
import io.trino.orc.NameBasedFieldMapper;
import io.trino.orc.OrcDataSourceId;
import io.trino.orc.OrcReader;
import io.trino.orc.OrcReaderOptions;
import io.trino.orc.OrcRecordReader;
import io.trino.orc.metadata.StripeInformation;
import io.trino.spi.block.Block;
import io.trino.spi.connector.SourcePage;
import org.joda.time.DateTimeZone;
import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.util.Collections;
import java.util.List;

import static io.airlift.units.DataSize.Unit.KILOBYTE;
import static io.trino.memory.context.AggregatedMemoryContext.newSimpleAggregatedMemoryContext;
import static io.trino.orc.OrcReader.fullyProjectedLayout;
import static java.util.Objects.requireNonNull;

/// An ORC file whose footer has been read.
public final class OrcFile
        implements BatchFile
{
    private static final int FIRST_BATCH_ROWS = 128;

    private final FileInput input;
    private final ReadOptions options;
    private final OrcReader reader;
    private final OrcSchema schema;

    public OrcFile(FileInput input, ReadOptions options)
            throws IOException
    {
        this.input = input;
        this.options = options;
        OrcReaderOptions readerOptions = new OrcReaderOptions().withBloomFiltersEnabled(options.useBloomFilters());
        if (!input.isRemote()) {
            // Bytes that lie between the wanted ones are worth reading only to save a request
            readerOptions = readerOptions.withTinyStripeThreshold(DataSize.ofBytes(0)).withMaxMergeDistance(DataSize.of(4, KILOBYTE));
        }
        try {
            reader = OrcReader.createOrcReader(new Source(input, readerOptions), readerOptions).orElseThrow(() -> DataException.damaged("the file is empty"));
            schema = new OrcSchema(reader.getRootColumn());
        }
        catch (StackOverflowError _) {
            // The library follows the types before anything can check them
            throw DataException.damaged("its types are nested without end");
        }
        for (StripeInformation stripe : reader.getFooter().getStripes()) {
            input.checkRange(stripe.getOffset(), stripe.getTotalLength());
        }
    }

    @Override
    public FileField.Struct schema()
    {
        return schema.root();
    }

    @Override
    public Batches read(List<Projection> columns, ScanFile.Part part, boolean needsPositions)
    {
        return new Stripes(new OrcSelection(schema, columns), part);
    }

    /// The stripes that start in a part's share of the file's bytes.
    private final class Stripes
            implements Batches
    {
        private final OrcSelection selection;
        private final ScanFile.Part part;
        private final AggregatedMemoryContext memory = newSimpleAggregatedMemoryContext();
        private OrcPruning pruning = OrcPruning.NONE;
        // Made for the first batch, since it prunes stripes once, by the filter known then
        private @Nullable OrcRecordReader records;
        private @Nullable SourcePage page;

        private Stripes(OrcSelection selection, ScanFile.Part part)
        {
            this.selection = selection;
            this.part = part;
        }

        @Override
        public void prune(Filter<Projection> filter)
        {
            if (options.useStatistics()) {
                pruning = OrcPruning.of(filter, schema, options.useBloomFilters());
            }
        }

        @Override
        public boolean advance()
                throws IOException
        {
            if (records == null) {
                long start = part.startIn(input.size());
                records = reader.createRecordReader(
                        selection.columns(),
                        selection.types(),
                        Collections.nCopies(selection.columns().size(), fullyProjectedLayout()),
                        false,
                        (rowCount, statistics) -> pruning.mayMatch(rowCount, statistics),
                        start,
                        part.endIn(input.size()) - start,
                        DateTimeZone.UTC,
                        memory,
                        FIRST_BATCH_ROWS,
                        failure -> input.failure("the rows", failure),
                        NameBasedFieldMapper::create);
            }
            page = records.nextPage();
            return page != null;
        }

        @Override
        public long firstRow()
        {
            return requireNonNull(records).getFilePosition();
        }

        @Override
        public int size()
        {
            return requireNonNull(page).getPositionCount();
        }

        @Override
        public Block read(int channel, Mask rows)
        {
            Block block = selection.extract(channel, requireNonNull(page));
            return rows.isAll() ? block : block.getPositions(rows.positions(), 0, rows.count());
        }

        @Override
        public long retainedBytes()
        {
            return memory.getBytes() + (page == null ? 0 : page.getRetainedSizeInBytes());
        }
    }

    private static final class Source
            extends AbstractOrcDataSource
    {
        private final FileInput input;

        private Source(FileInput input, OrcReaderOptions options)
        {
            // The input adds the file's name to every failure
            super(new OrcDataSourceId("ORC"), input.size(), options);
            this.input = input;
        }

        @Override
        protected void readInternal(long position, byte[] buffer, int offset, int length)
        {
            input.read(position, buffer, offset, length);
        }
    }
}
