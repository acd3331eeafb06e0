package io.serac.plugin.inspect;

import com.google.common.primitives.Ints;
import io.airlift.slice.Slice;
import io.trino.spi.classloader.ThreadContextClassLoader;
import io.trino.spi.connector.RecordCursor;
import io.trino.spi.type.Type;
import org.jspecify.annotations.Nullable;

import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

import static java.util.Objects.requireNonNull;

/// Streams the rows of a [Listing], computing the fields that the query reads.
final class ListingCursor<R>
        implements RecordCursor
{
    private final List<Listing.Field<R>> fields;
    private final int[] required;
    private final Stream<R> stream;
    private final Iterator<R> rows;
    private final @Nullable Object[] values;

    ListingCursor(Listing<R> listing, Set<Integer> requiredColumns)
    {
        fields = listing.fields();
        required = Ints.toArray(requiredColumns);
        stream = listing.rows().open(requiredColumns.stream().anyMatch(index -> fields.get(index).needsMetrics()));
        rows = stream.iterator();
        values = new Object[fields.size()];
    }

    @Override
    public boolean advanceNextPosition()
    {
        try (ThreadContextClassLoader _ = new ThreadContextClassLoader(ListingCursor.class.getClassLoader())) {
            if (!rows.hasNext()) {
                return false;
            }
            R row = rows.next();
            for (int index : required) {
                values[index] = fields.get(index).value().apply(row);
            }
            return true;
        }
    }

    @Override
    public Type getType(int field)
    {
        return fields.get(field).type();
    }

    @Override
    public boolean isNull(int field)
    {
        return values[field] == null;
    }

    @Override
    public Object getObject(int field)
    {
        return requireNonNull(values[field]);
    }

    @Override
    public boolean getBoolean(int field)
    {
        return (boolean) getObject(field);
    }

    @Override
    public long getLong(int field)
    {
        return (long) getObject(field);
    }

    @Override
    public double getDouble(int field)
    {
        return (double) getObject(field);
    }

    @Override
    public Slice getSlice(int field)
    {
        return (Slice) getObject(field);
    }

    @Override
    public long getCompletedBytes()
    {
        return 0;
    }

    @Override
    public long getReadTimeNanos()
    {
        return 0;
    }

    @Override
    public void close()
    {
        stream.close();
    }
}
