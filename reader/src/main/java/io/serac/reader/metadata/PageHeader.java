package io.serac.reader.metadata;

import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageType;

import java.util.OptionalInt;

import static io.serac.reader.io.DataException.checkData;
import static io.serac.reader.io.DataException.unsupported;
import static io.serac.reader.metadata.ThriftReader.END;

/// The header of a page of any kind.
public final class PageHeader
{
    private final int size;
    private int type = -1;
    private int uncompressedSize = -1;
    private int compressedSize = -1;
    private OptionalInt checksum = OptionalInt.empty();
    private int valueCount = -1;
    private int encoding = -1;
    private int definitionEncoding = Encoding.RLE.getValue();
    private int repetitionEncoding = Encoding.RLE.getValue();
    private int definitionBytes;
    private int repetitionBytes;
    private boolean compressed = true;

    public PageHeader(ThriftReader in)
    {
        int start = in.position();
        for (int id = in.nextField(0); id != END; id = in.nextField(id)) {
            switch (id) {
                case 1 -> type = in.readInt();
                case 2 -> uncompressedSize = in.readInt();
                case 3 -> compressedSize = in.readInt();
                case 4 -> checksum = OptionalInt.of(in.readInt());
                case 5, 7 -> readVersion1(in, id == 5);
                case 8 -> readVersion2(in);
                default -> in.skip();
            }
        }
        size = in.position() - start;
        checkData(type >= 0 && uncompressedSize >= 0 && compressedSize >= 0 && (valueCount >= 0 || !(isData() || isDictionary())), "a page header is incomplete");
        checkData(definitionBytes >= 0 && repetitionBytes >= 0 && (long) definitionBytes + repetitionBytes <= Math.min(compressedSize, uncompressedSize), "a page's levels are longer than the page");
    }

    /// Dictionary pages start with the same two fields as data pages.
    private void readVersion1(ThriftReader in, boolean data)
    {
        for (int id = in.enterStruct(); id != END; id = in.nextField(id)) {
            switch (data || id <= 2 ? id : END) {
                case 1 -> valueCount = in.readInt();
                case 2 -> encoding = in.readInt();
                case 3 -> definitionEncoding = in.readInt();
                case 4 -> repetitionEncoding = in.readInt();
                default -> in.skip();
            }
        }
    }

    private void readVersion2(ThriftReader in)
    {
        for (int id = in.enterStruct(); id != END; id = in.nextField(id)) {
            switch (id) {
                case 1 -> valueCount = in.readInt();
                case 4 -> encoding = in.readInt();
                case 5 -> definitionBytes = in.readInt();
                case 6 -> repetitionBytes = in.readInt();
                case 7 -> compressed = in.readBoolean();
                default -> in.skip();
            }
        }
    }

    /// The bytes of the header itself.
    public int size()
    {
        return size;
    }

    public boolean isData()
    {
        return type == PageType.DATA_PAGE.getValue() || isVersion2();
    }

    public boolean isVersion2()
    {
        return type == PageType.DATA_PAGE_V2.getValue();
    }

    public boolean isDictionary()
    {
        return type == PageType.DICTIONARY_PAGE.getValue();
    }

    public int uncompressedSize()
    {
        return uncompressedSize;
    }

    public int compressedSize()
    {
        return compressedSize;
    }

    public OptionalInt checksum()
    {
        return checksum;
    }

    /// Counts nulls and empty lists too.
    public int valueCount()
    {
        return valueCount;
    }

    public Encoding encoding()
    {
        return known(encoding);
    }

    public Encoding definitionEncoding()
    {
        return known(definitionEncoding);
    }

    public Encoding repetitionEncoding()
    {
        return known(repetitionEncoding);
    }

    /// In version 2, the levels come first and are never compressed.
    public int definitionBytes()
    {
        return definitionBytes;
    }

    public int repetitionBytes()
    {
        return repetitionBytes;
    }

    public boolean isCompressed()
    {
        return compressed;
    }

    private static Encoding known(int value)
    {
        Encoding known = Encoding.findByValue(value);
        if (known == null) {
            throw unsupported("encoding number " + value);
        }
        return known;
    }
}
