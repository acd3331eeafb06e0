package io.serac.planner.summary;

import io.airlift.slice.Slice;
import io.serac.planner.manifest.Bounds;
import io.serac.planner.manifest.ManifestEntry;
import io.serac.planner.schema.IcebergTypes;
import io.serac.planner.schema.Values;
import io.trino.spi.block.Block;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeUtils;
import org.apache.iceberg.FileFormat;
import org.jspecify.annotations.Nullable;

import java.util.Comparator;
import java.util.Optional;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.TypeUtils.readNativeValue;
import static io.trino.spi.type.TypeUtils.writeNativeValue;
import static java.util.Comparator.comparing;

/// The running value of an [Aggregate], fed by manifests on the coordinator and then by rows on a worker.
public final class Accumulator
{
    private final Aggregate aggregate;
    private final Type type;
    private final Comparator<Object> betterFirst;
    private long count;
    private @Nullable Object extreme;

    public Accumulator(Aggregate aggregate)
    {
        this.aggregate = aggregate;
        type = aggregate.resultType();
        // Trino's min and max both give NaN only when there is nothing else
        betterFirst = Comparator.<Object, Boolean>comparing(value -> TypeUtils.isFloatingPointNaN(type, value))
                .thenComparing(aggregate.function() == Aggregate.Function.MAX ? Values.order(type).reversed() : Values.order(type));
    }

    /// Continues from an earlier accumulator's [#result()].
    public Accumulator(Aggregate aggregate, Block partial)
    {
        this(aggregate);
        if (counts()) {
            count = BIGINT.getLong(partial, 0);
        }
        else {
            offer(readNativeValue(type, partial, 0));
        }
    }

    public void addRows(int rowCount, Optional<Block> column)
    {
        if (counts() && column.filter(Block::mayHaveNull).isEmpty()) {
            count += rowCount;
            return;
        }
        Block values = column.orElseThrow();
        for (int position = 0; position < rowCount; position++) {
            if (counts()) {
                count += values.isNull(position) ? 0 : 1;
            }
            else {
                offer(readNativeValue(type, values, position));
            }
        }
    }

    public Block result()
    {
        return writeNativeValue(type, counts() ? (Object) count : extreme);
    }

    boolean counts()
    {
        return aggregate.function() == Aggregate.Function.COUNT;
    }

    /// The file's share of a count, or a negative number if its entry does not tell.
    long countIn(ManifestEntry file)
    {
        if (aggregate.column().isEmpty()) {
            return file.recordCount();
        }
        long nulls = file.manifest().metrics(aggregate.column().get()).nullRows(file.index(), file.recordCount());
        return nulls < 0 ? -1 : file.recordCount() - nulls;
    }

    void addCount(long rows)
    {
        count += rows;
    }

    /// Takes what the bounds of a wholly matching file prove. Where the near bound need not be one of the file's values,
    /// the far one is taken: the file has a value at least that good, and [#mayImprove] keeps the file if it can be better.
    void addBounds(ManifestEntry file)
    {
        Bounds bounds = file.bounds(aggregate.column().orElseThrow());
        if (!bounds.mayHaveOrdinary() || bounds.mayHaveNan() || file.format() != FileFormat.PARQUET) {
            return;
        }
        Object near = near(bounds);
        // Text bounds may be cut short, and Parquet widens a bound of zero to cover both signs
        boolean inexact = near instanceof Slice || (near != null && isZero(near));
        Object proven = inexact ? far(bounds) : near;
        if (proven != null && !isZero(proven)) {
            offer(proven instanceof Slice text ? text.copy() : proven);
        }
    }

    boolean mayImprove(ManifestEntry file)
    {
        Bounds bounds = file.bounds(aggregate.column().orElseThrow());
        if (!bounds.mayHaveOrdinary()) {
            return bounds.mayHaveNan() && extreme == null;
        }
        Object near = near(bounds);
        return near == null || extreme == null || file.format() != FileFormat.PARQUET || betterFirst.compare(near, extreme) < 0;
    }

    private boolean isZero(Object value)
    {
        return IcebergTypes.isFloatingPoint(type) && Values.order(type).compare(value, Values.fromIceberg(type, 0.0)) == 0;
    }

    private @Nullable Object near(Bounds bounds)
    {
        return aggregate.function() == Aggregate.Function.MAX ? bounds.high() : bounds.low();
    }

    private @Nullable Object far(Bounds bounds)
    {
        return aggregate.function() == Aggregate.Function.MAX ? bounds.low() : bounds.high();
    }

    private void offer(@Nullable Object value)
    {
        if (value != null && (extreme == null || betterFirst.compare(value, extreme) < 0)) {
            extreme = value;
        }
    }
}
