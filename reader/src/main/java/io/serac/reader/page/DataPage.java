package io.serac.reader.page;

import io.serac.reader.FileField;
import io.serac.reader.decode.ByteCursor;
import io.serac.reader.decode.LevelData;
import io.serac.reader.decode.Mask;
import io.serac.reader.decode.PageValues;
import io.serac.reader.metadata.PageHeader;
import org.apache.parquet.format.Encoding;
import org.jspecify.annotations.Nullable;

import static io.serac.reader.io.DataException.checkData;

/// A decompressed data page. Its entries are the positions of its levels: values, nulls and empty lists.
final class DataPage
{
    private final FileField.Primitive field;
    private final PageHeader header;
    private final byte[] body;
    private final LevelData repetitions;
    private final LevelData definitions;
    private final ByteCursor valueBytes;
    private final Mask rowStarts;
    private @Nullable PageValues values;

    // The last answers, from which the next are counted
    private int knownRow;
    private int knownRowEntry;
    private int knownEntry;
    private int knownEntryValue;

    DataPage(FileField.Primitive field, PageHeader header, byte[] body)
    {
        this.field = field;
        this.header = header;
        this.body = body;
        int count = header.valueCount();
        FileField.Levels levels = field.levels();
        ByteCursor in = new ByteCursor(body, 0, header.uncompressedSize());
        if (header.isVersion2()) {
            valueBytes = in.split(header.uncompressedSize() - header.repetitionBytes() - header.definitionBytes());
            repetitions = new LevelData(in.split(header.repetitionBytes()), false, levels.repetition(), count);
            definitions = new LevelData(in, false, levels.definition(), count);
        }
        else {
            repetitions = splitLevels(in, header.repetitionEncoding(), levels.repetition(), count);
            definitions = splitLevels(in, header.definitionEncoding(), levels.definition(), count);
            valueBytes = in;
        }
        rowStarts = levels.repetition() == 0 ? Mask.all(count) : Mask.all(count).andNot(repetitions.atLeast(1));
    }

    private static LevelData splitLevels(ByteCursor in, Encoding encoding, int maxLevel, int count)
    {
        if (maxLevel == 0 || encoding == Encoding.BIT_PACKED) {
            return new LevelData(in.split(Math.ceilDiv((long) count * LevelData.width(maxLevel), Byte.SIZE)), true, maxLevel, count);
        }
        checkData(encoding == Encoding.RLE, "a page's levels have an invalid encoding");
        return new LevelData(in.splitPrefixed(), false, maxLevel, count);
    }

    byte[] body()
    {
        return body;
    }

    LevelData repetitions()
    {
        return repetitions;
    }

    LevelData definitions()
    {
        return definitions;
    }

    /// The entries at which a row starts.
    Mask rowStarts()
    {
        return rowStarts;
    }

    /// Whether the first entries belong to the last row of an earlier page.
    boolean continuesRow()
    {
        return rowStarts.length() > 0 && !rowStarts.get(0);
    }

    /// @param row counted among the rows that start in this page
    int entryOfRow(int row)
    {
        knownRowEntry = row < knownRow ? rowStarts.find(0, row) : rowStarts.find(knownRowEntry, row - knownRow);
        knownRow = row;
        return knownRowEntry;
    }

    int valuesBefore(int entry)
    {
        Mask valid = valid();
        knownEntryValue += entry < knownEntry ? -valid.count(entry, knownEntry) : valid.count(knownEntry, entry);
        knownEntry = entry;
        return knownEntryValue;
    }

    PageValues values()
    {
        if (values == null) {
            values = PageValues.decode(field, header.encoding(), valueBytes, valid().count());
        }
        return values;
    }

    long retainedBytes()
    {
        return body.length + (values == null ? 0 : values.retainedBytes());
    }

    private Mask valid()
    {
        return definitions.atLeast(field.levels().definition());
    }
}
