package io.serac.reader.metadata;

import io.airlift.slice.Slice;
import io.serac.format.PageHeaderChecks;
import io.serac.reader.FileField;
import io.serac.reader.LogicalType;
import io.serac.reader.PhysicalType;
import io.serac.reader.io.ByteRange;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageType;
import org.jspecify.annotations.Nullable;

import java.util.List;
import java.util.function.IntPredicate;

import static io.airlift.slice.Slices.EMPTY_SLICE;
import static io.airlift.slice.Slices.utf8Slice;
import static io.serac.reader.io.DataException.checkData;
import static io.serac.reader.io.DataException.damaged;
import static io.serac.reader.io.DataException.unsupported;
import static io.serac.reader.metadata.ThriftReader.END;

/// What the footer says of one column chunk.
public final class ChunkMetadata
{
    // A chunk can be read without its page indexes, so larger ones are passed over
    private static final int MAX_INDEX_BYTES = 8 << 20;
    private static final Slice HEADER_CHECKS_KEY = utf8Slice(PageHeaderChecks.KEY);
    private static final int DICTIONARY_ENCODINGS = bit(Encoding.PLAIN_DICTIONARY.getValue()) | bit(Encoding.RLE_DICTIONARY.getValue());
    private static final int LEVEL_ENCODINGS = bit(Encoding.RLE.getValue()) | bit(Encoding.BIT_PACKED.getValue());

    private final FileField.Primitive field;
    private final boolean ordered;

    private int codec = -1;
    private long valueCount = -1;
    private long uncompressedSize;
    private long compressedSize;
    private long dataOffset;
    private long dictionaryOffset;
    private int encodings;
    private int dataPageEncodings;
    private long nullCount = -1;
    private List<Slice> bounds = List.of();
    private Slice headerChecks = EMPTY_SLICE;
    private long bloomFilterOffset;
    private long offsetIndexOffset;
    private int offsetIndexLength;
    private long columnIndexOffset;
    private int columnIndexLength;

    /// The row groups of a footer, and what the rest of it says of their statistics.
    record Source(byte[] bytes, IntPredicate orderedColumns, boolean orderedDecimals) {}

    ChunkMetadata(Source source, int offset, FileField.Primitive field)
    {
        this.field = field;
        this.ordered = isSignedNumber(field) || (source.orderedColumns().test(field.column()) && switch (field.logicalType()) {
            case LogicalType.Decimal _ -> source.orderedDecimals();
            case LogicalType logical -> logical != LogicalType.Simple.OTHER && field.physicalType() != PhysicalType.INT96;
        });

        ThriftReader in = new ThriftReader(source.bytes(), offset, source.bytes().length);
        for (int id = in.nextField(0); id != END; id = in.nextField(id)) {
            switch (id) {
                case 1 -> {
                    if (in.readBinary().length() > 0) {
                        throw unsupported("a column chunk in another file");
                    }
                }
                case 3 -> readColumn(in);
                case 4 -> offsetIndexOffset = in.readLong();
                case 5 -> offsetIndexLength = in.readInt();
                case 6 -> columnIndexOffset = in.readLong();
                case 7 -> columnIndexLength = in.readInt();
                default -> in.skip();
            }
        }
        checkData(valueCount >= 0 && compressedSize > 0, "its metadata is incomplete");
    }

    private void readColumn(ThriftReader in)
    {
        for (int id = in.enterStruct(); id != END; id = in.nextField(id)) {
            switch (id) {
                case 1 -> checkData(in.readInt() == field.physicalType().ordinal(), "its type differs from the schema's");
                case 2 -> {
                    for (int count = in.readListSize(); count > 0; count--) {
                        encodings |= bit(in.readInt());
                    }
                }
                case 4 -> codec = in.readInt();
                case 5 -> valueCount = in.readLong();
                case 6 -> uncompressedSize = in.readLong();
                case 7 -> compressedSize = in.readLong();
                case 8 -> {
                    for (int count = in.readListSize(); count > 0; count--) {
                        readKeyValue(in);
                    }
                }
                case 9 -> dataOffset = in.readLong();
                case 11 -> dictionaryOffset = in.readLong();
                case 12 -> readStatistics(in);
                case 13 -> {
                    for (int count = in.readListSize(); count > 0; count--) {
                        readEncodingStatistics(in);
                    }
                }
                case 14 -> bloomFilterOffset = in.readLong();
                default -> in.skip();
            }
        }
    }

    private void readKeyValue(ThriftReader in)
    {
        Slice key = EMPTY_SLICE;
        Slice value = EMPTY_SLICE;
        for (int id = in.nextField(0); id != END; id = in.nextField(id)) {
            switch (id) {
                case 1 -> key = in.readBinary();
                case 2 -> value = in.readBinary();
                default -> in.skip();
            }
        }
        if (key.equals(HEADER_CHECKS_KEY)) {
            headerChecks = value;
        }
    }

    private void readStatistics(ThriftReader in)
    {
        @Nullable Slice[] values = new Slice[7];
        for (int id = in.enterStruct(); id != END; id = in.nextField(id)) {
            switch (id) {
                case 1, 2, 5, 6 -> values[id] = in.readBinary();
                case 3 -> nullCount = in.readLong();
                default -> in.skip();
            }
        }
        // The legacy fields 1 and 2 were compared as signed, whatever the type
        boolean modern = values[5] != null && values[6] != null;
        Slice min = values[modern ? 6 : 2];
        Slice max = values[modern ? 5 : 1];
        if (min != null && max != null && (modern ? ordered : isSignedNumber(field))) {
            bounds = List.of(min, max);
        }
    }

    private void readEncodingStatistics(ThriftReader in)
    {
        int pageType = -1;
        int encoding = -1;
        for (int id = in.nextField(0); id != END; id = in.nextField(id)) {
            switch (id) {
                case 1 -> pageType = in.readInt();
                case 2 -> encoding = in.readInt();
                default -> in.skip();
            }
        }
        if (pageType != PageType.DICTIONARY_PAGE.getValue()) {
            dataPageEncodings |= bit(encoding);
        }
    }

    private static boolean isSignedNumber(FileField.Primitive field)
    {
        boolean unsigned = field.logicalType() instanceof LogicalType.Int integer && !integer.signed();
        return (field.physicalType().isNumber() || field.physicalType() == PhysicalType.BOOLEAN) && !unsigned && field.logicalType() != LogicalType.Simple.OTHER;
    }

    private static int bit(int encoding)
    {
        return 1 << (encoding >= 0 && encoding < Integer.SIZE ? encoding : Integer.SIZE - 1);
    }

    public CompressionCodec codec()
    {
        CompressionCodec known = CompressionCodec.findByValue(codec);
        if (known == null) {
            throw damaged("its compression codec is unknown");
        }
        if (known == CompressionCodec.BROTLI || known == CompressionCodec.LZO) {
            throw unsupported("compression codec " + known);
        }
        return known;
    }

    /// Counts nulls and empty lists too.
    public long valueCount()
    {
        return valueCount;
    }

    public long uncompressedSize()
    {
        return uncompressedSize;
    }

    public long decodedSize()
    {
        return decodedSize(uncompressedSize, valueCount);
    }

    /// The least that pages take in a block. Runs of levels and of dictionary ids hold any number of entries in a few bytes.
    public static long decodedSize(long pageBytes, long entries)
    {
        return Math.max(pageBytes, entries * Integer.BYTES);
    }

    /// All its pages. Some writers give a dictionary offset of zero for none.
    public ByteRange pages()
    {
        long start = dictionaryOffset > 0 && (dictionaryOffset < dataOffset || dataOffset <= 0) ? dictionaryOffset : dataOffset;
        return new ByteRange(start, start + compressedSize);
    }

    /// Whether a header agrees with its check character. In a chunk without those, any does.
    ///
    /// @param page counted from the chunk's first, which may be its dictionary
    public boolean acceptsHeader(int page, byte[] bytes, int offset, int length)
    {
        return headerChecks.length() == 0 || (page < headerChecks.length() && headerChecks.getByte(page) == PageHeaderChecks.of(bytes, offset, length));
    }

    public boolean hasDictionary()
    {
        return (encodings & DICTIONARY_ENCODINGS) != 0;
    }

    /// Whether every value is known to be in the dictionary.
    public boolean isDictionaryOnly()
    {
        if (dataPageEncodings != 0) {
            return (dataPageEncodings & ~DICTIONARY_ENCODINGS) == 0;
        }
        // With RLE_DICTIONARY the dictionary page itself is listed as PLAIN, which hides a fallback
        return (encodings & ~LEVEL_ENCODINGS) == bit(Encoding.PLAIN_DICTIONARY.getValue());
    }

    /// Negative when unknown.
    public long nullCount()
    {
        return field.levels().definition() == 0 ? 0 : nullCount;
    }

    /// The lowest and highest value in the plain encoding, or nothing if they are absent or in an order that cannot be trusted.
    public List<Slice> bounds()
    {
        return bounds;
    }

    /// Zero without a filter.
    public long bloomFilterOffset()
    {
        return bloomFilterOffset;
    }

    public ByteRange offsetIndex()
    {
        return indexRange(offsetIndexOffset, offsetIndexLength);
    }

    /// Empty also if its bounds are in an order that cannot be trusted.
    public ByteRange columnIndex()
    {
        return ordered ? indexRange(columnIndexOffset, columnIndexLength) : ByteRange.EMPTY;
    }

    private static ByteRange indexRange(long offset, int length)
    {
        return offset > 0 && length <= MAX_INDEX_BYTES ? new ByteRange(offset, offset + length) : ByteRange.EMPTY;
    }
}
