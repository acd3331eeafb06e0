package io.serac.reader.page;

import io.serac.reader.FileField;
import io.serac.reader.decode.Mask;
import io.serac.reader.decode.PageValues;

/// A stretch of one page's entries. All its masks are over those entries.
public final class Segment
{
    private final DataPage page;
    private final int from;
    private final int rowOffset;
    private final Mask selected;

    Segment(DataPage page, int from, int rowOffset, Mask selected)
    {
        this.page = page;
        this.from = from;
        this.rowOffset = rowOffset;
        this.selected = selected;
    }

    /// The number of the batch's rows that start before this segment.
    public int rowOffset()
    {
        return rowOffset;
    }

    /// The entries of the selected rows.
    public Mask selected()
    {
        return selected;
    }

    /// The entries at which the field is not null.
    public Mask defined(FileField field)
    {
        return slice(page.definitions().atLeast(field.levels().definition()));
    }

    /// The selected entries at which a value or null of the field begins.
    ///
    /// @param column the levels of this segment's own column, which is the field or lies beneath it
    public Mask slots(FileField field, FileField.Levels column)
    {
        FileField.Levels levels = field.levels();
        Mask slots = selected.and(slice(page.definitions().atLeast(levels.slot())));
        return levels.repetition() == column.repetition() ? slots : slots.andNot(slice(page.repetitions().atLeast(levels.repetition() + 1)));
    }

    /// The values of the whole page.
    public PageValues values()
    {
        return page.values();
    }

    /// The index of the segment's first value among them.
    public int firstValue()
    {
        return page.valuesBefore(from);
    }

    private Mask slice(Mask entries)
    {
        return entries.slice(from, from + selected.length());
    }
}
