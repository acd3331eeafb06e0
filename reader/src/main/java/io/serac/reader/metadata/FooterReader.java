package io.serac.reader.metadata;

import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.serac.reader.FileField;
import io.serac.reader.io.FileInput;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

import static io.airlift.slice.SizeOf.sizeOf;
import static io.airlift.slice.Slices.utf8Slice;
import static io.serac.format.ParquetLimits.MAX_FIELDS;
import static io.serac.format.ParquetLimits.MAX_FOOTER_BYTES;
import static io.serac.format.ParquetLimits.MAX_ROWS;
import static io.serac.reader.io.DataException.checkData;
import static io.serac.reader.io.DataException.checkLimit;
import static io.serac.reader.io.DataException.damaged;
import static io.serac.reader.io.DataException.unsupported;
import static io.serac.reader.metadata.ThriftReader.END;

/// Finds the footer at the end of a file, and scans it.
public final class FooterReader
{
    private static final int MAGIC = utf8Slice("PAR1").getInt(0);
    private static final int ENCRYPTED_MAGIC = utf8Slice("PARE").getInt(0);
    private static final int TRAILER_BYTES = 2 * Integer.BYTES;
    private static final int LOCAL_TAIL_BYTES = 8 * 1024;
    private static final int REMOTE_TAIL_BYTES = 128 * 1024;
    // Before it became parquet-cpp-arrow, this writer compared the bytes of decimals as signed
    private static final String OLD_CPP_WRITER = "parquet-cpp version";
    // Its bounds follow each type's order, though its footers do not say so
    private static final String TRINO_WRITER = "parquet-mr-trino";

    private FooterReader() {}

    public static FileMetadata read(FileInput input)
    {
        try {
            long size = input.size();
            checkData(size >= Integer.BYTES + TRAILER_BYTES, "the file is too short to be Parquet, or its recorded size is wrong");
            byte[] tail = new byte[(int) Math.min(size, input.isRemote() ? REMOTE_TAIL_BYTES : LOCAL_TAIL_BYTES)];
            input.read(size - tail.length, tail, 0, tail.length);
            Slice trailer = Slices.wrappedBuffer(tail, tail.length - TRAILER_BYTES, TRAILER_BYTES);
            if (trailer.getInt(Integer.BYTES) == ENCRYPTED_MAGIC) {
                throw unsupported("encryption");
            }
            if (trailer.getInt(Integer.BYTES) != MAGIC) {
                throw damaged("the file is not Parquet, is damaged, or does not have its recorded size of %s bytes".formatted(size));
            }
            int length = trailer.getInt(0);
            checkData(length > 0 && length <= size - TRAILER_BYTES - Integer.BYTES, "the footer is longer than the file");
            checkLimit(length, MAX_FOOTER_BYTES, "the footer's size");

            int missing = length + TRAILER_BYTES - tail.length;
            if (missing <= 0) {
                return parse(new ThriftReader(tail, -missing, length - missing));
            }
            byte[] footer = new byte[length];
            input.read(size - TRAILER_BYTES - length, footer, 0, missing);
            System.arraycopy(tail, 0, footer, missing, length - missing);
            return parse(new ThriftReader(footer, 0, length));
        }
        catch (RuntimeException e) {
            throw input.failure("the footer", e);
        }
    }

    private static FileMetadata parse(ThriftReader in)
    {
        FileField.Struct schema = null;
        List<ScannedRowGroup> scanned = new ArrayList<>();
        byte[] chunks = new byte[0];
        BitSet orderedColumns = new BitSet();
        String writer = "";
        for (int id = in.nextField(0); id != END; id = in.nextField(id)) {
            switch (id) {
                case 2 -> schema = SchemaReader.read(in);
                case 4 -> {
                    int start = in.position();
                    scanned.clear();
                    for (int count = in.readListSize(); count > 0; count--) {
                        scanRowGroup(in, start).ifPresent(scanned::add);
                    }
                    chunks = in.bytesFrom(start).getBytes();
                }
                case 6 -> writer = in.readBinary().toStringUtf8();
                case 7 -> readColumnOrders(in, orderedColumns);
                case 8 -> throw unsupported("encryption");
                default -> in.skip();
            }
        }
        if (schema == null) {
            throw damaged("it has no schema");
        }

        // The footer's own row count is wrong in some writers' files
        long rowCount = 0;
        ChunkMetadata.Source source = new ChunkMetadata.Source(chunks, writer.startsWith(TRINO_WRITER) ? _ -> true : orderedColumns::get, !writer.startsWith(OLD_CPP_WRITER));
        List<RowGroupMetadata> rowGroups = new ArrayList<>(scanned.size());
        long retainedBytes = 256 + sizeOf(chunks);
        for (ScannedRowGroup rowGroup : scanned) {
            rowGroups.add(new RowGroupMetadata((int) rowCount, rowGroup.rowCount(), rowGroup.chunkOffsets(), source));
            rowCount += rowGroup.rowCount();
            checkLimit(rowCount, MAX_ROWS, "the number of rows");
            retainedBytes += 40 + sizeOf(rowGroup.chunkOffsets());
        }
        return new FileMetadata(schema, (int) rowCount, List.copyOf(rowGroups), retainedBytes);
    }

    private static Optional<ScannedRowGroup> scanRowGroup(ThriftReader in, int base)
    {
        long rowCount = -1;
        int[] offsets = new int[0];
        for (int id = in.nextField(0); id != END; id = in.nextField(id)) {
            switch (id) {
                case 1 -> {
                    int count = in.readListSize();
                    checkLimit(count, MAX_FIELDS, "the number of columns");
                    offsets = new int[count];
                    for (int column = 0; column < count; column++) {
                        offsets[column] = in.position() - base;
                        in.skipStruct();
                    }
                }
                case 3 -> rowCount = in.readLong();
                default -> in.skip();
            }
        }
        checkData(rowCount >= 0, "a row group has no row count");
        checkLimit(rowCount, MAX_ROWS, "the number of rows");
        return rowCount == 0 ? Optional.empty() : Optional.of(new ScannedRowGroup((int) rowCount, offsets));
    }

    /// Marks the columns whose bounds follow their type's order, or the total order of floating point numbers.
    private static void readColumnOrders(ThriftReader in, BitSet ordered)
    {
        int count = in.readListSize();
        for (int column = 0; column < count; column++) {
            for (int id = in.nextField(0); id != END; id = in.nextField(id)) {
                ordered.set(column, id == 1 || id == 2);
                in.skip();
            }
        }
    }

    private record ScannedRowGroup(int rowCount, int[] chunkOffsets) {}
}
