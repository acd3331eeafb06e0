package io.serac.reader.column;

import io.serac.reader.decode.Mask;

/// Some rows of a row group: those that the mask selects, counted from `start`.
public record Batch(RowGroupColumns columns, int start, Mask rows)
{
    public Batch with(Mask selected)
    {
        return new Batch(columns, start, selected);
    }

    public Batch slice(int from, int to)
    {
        return new Batch(columns, start + from, rows.slice(from, to));
    }
}
