package io.serac.plugin.avro;

import io.airlift.slice.DynamicSliceOutput;
import io.serac.planner.split.ScanFile;
import io.serac.plugin.batch.BatchFile;
import io.serac.plugin.batch.Batches;
import io.serac.reader.FileField;
import io.serac.reader.Projection;
import io.serac.reader.decode.ByteCursor;
import io.serac.reader.decode.Mask;
import io.serac.reader.io.FileInput;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.type.Type;

import java.io.IOException;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

import static io.airlift.slice.SizeOf.sizeOfIntArray;
import static io.serac.reader.io.DataException.checkData;

/// An Avro file whose header has been read.
public final class AvroFile
        implements BatchFile
{
    private static final int BATCH_ROWS = 4096;
    private static final int BATCH_BYTES = 1 << 20;
    private static final int ABSENT = -1;

    private final long size;
    private final AvroContainer container;
    private final AvroSchema schema;

    public AvroFile(FileInput input)
    {
        size = input.size();
        container = new AvroContainer(input);
        schema = AvroSchema.parse(container.schema());
    }

    @Override
    public FileField.Struct schema()
    {
        return schema.root();
    }

    @Override
    public Batches read(List<Projection> columns, ScanFile.Part part, boolean needsPositions)
    {
        // Nothing but the blocks before a part tells the position of its first row
        long firstRow = 0;
        while (needsPositions && container.position() < part.startIn(size)) {
            firstRow += container.nextBlock();
        }
        container.jumpTo(part.startIn(size));
        return new Records(columns, firstRow, part.endIn(size));
    }

    private record Output(Type type, ValueDecoder decoder, int[] starts) {}

    /// The records of the blocks that start in a part's share of the file's bytes.
    private final class Records
            implements Batches
    {
        private final long end;
        private final List<Output> outputs;
        private final FieldLocator locator;
        private final DynamicSliceOutput buffer = new DynamicSliceOutput(0);
        private ByteCursor unread = new ByteCursor(new byte[0], 0, 0);
        private long unreadRows;
        private long firstRow;
        private int rowCount;

        private Records(List<Projection> columns, long firstRow, long end)
        {
            this.firstRow = firstRow;
            this.end = end;
            Map<AvroNode, int[]> starts = new IdentityHashMap<>();
            outputs = columns.stream()
                    .map(column -> new Output(column.type(), ValueDecoder.of(schema, column), starts.computeIfAbsent(schema.node(column), _ -> new int[BATCH_ROWS])))
                    .toList();
            locator = new FieldLocator(schema.record(), starts);
        }

        @Override
        public boolean advance()
                throws IOException
        {
            if (unreadRows == 0) {
                readBlocks();
            }
            firstRow += rowCount;
            // Equal shares leave no small batch at the end
            rowCount = (int) Math.ceilDiv(unreadRows, Math.max(1, Math.ceilDiv(unreadRows, BATCH_ROWS)));
            unreadRows -= rowCount;
            if (!outputs.isEmpty()) {
                outputs.forEach(output -> Arrays.fill(output.starts(), 0, rowCount, ABSENT));
                for (int row = 0; row < rowCount; row++) {
                    locator.walk(unread, row);
                }
                checkData(unreadRows > 0 || unread.remaining() == 0, "a block holds more than its records");
            }
            return rowCount > 0;
        }

        private void readBlocks()
                throws IOException
        {
            buffer.reset();
            while (container.position() < end && unreadRows < BATCH_ROWS && buffer.size() < BATCH_BYTES) {
                int count = container.nextBlock();
                unreadRows += count;
                if (count > 0 && !outputs.isEmpty()) {
                    container.decompress(buffer);
                }
            }
            unread = new ByteCursor(buffer.getUnderlyingSlice().byteArray(), 0, buffer.size());
        }

        @Override
        public long firstRow()
        {
            return firstRow;
        }

        @Override
        public int size()
        {
            return rowCount;
        }

        @Override
        public Block read(int channel, Mask rows)
        {
            Output output = outputs.get(channel);
            BlockBuilder builder = output.type().createBlockBuilder(null, rows.count());
            ByteCursor in = new ByteCursor(unread.bytes(), 0, buffer.size());
            for (int row = rows.next(0, true); row < rowCount; row = rows.next(row + 1, true)) {
                if (output.starts()[row] == ABSENT) {
                    builder.appendNull();
                }
                else {
                    in.moveTo(output.starts()[row]);
                    output.decoder().decode(in, builder);
                }
            }
            return builder.build();
        }

        @Override
        public long retainedBytes()
        {
            return container.retainedBytes() + buffer.getRetainedSize() + outputs.size() * sizeOfIntArray(BATCH_ROWS);
        }
    }
}
