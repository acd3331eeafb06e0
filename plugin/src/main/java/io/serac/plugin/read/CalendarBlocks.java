package io.serac.plugin.read;

import io.serac.planner.schema.CalendarFunction;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.DictionaryBlock;
import io.trino.spi.block.Fixed12Block;
import io.trino.spi.block.LongArrayBlock;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.type.DateTimeEncoding;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeUtils;

import java.util.Objects;
import java.util.function.UnaryOperator;

/// Applies a [CalendarFunction] once for each run of rows in one hour. Where times are in order, a whole block is often one run.
record CalendarBlocks(CalendarFunction function, Type source)
        implements UnaryOperator<Block>
{
    private static final long NULL_HOUR = Long.MIN_VALUE;

    @Override
    public Block apply(Block times)
    {
        return switch (times) {
            case RunLengthEncodedBlock run -> RunLengthEncodedBlock.create(apply(run.getValue()), run.getPositionCount());
            case DictionaryBlock encoded -> encoded.createProjection(apply(encoded.getDictionary()));
            case ValueBlock values -> ofHours(hours(values));
        };
    }

    private long[] hours(ValueBlock times)
    {
        long[] hours = new long[times.getPositionCount()];
        boolean zoned = source instanceof TimestampWithTimeZoneType;
        for (int row = 0; row < hours.length; row++) {
            long first = times instanceof Fixed12Block wide ? wide.getFixed12First(row) : ((LongArrayBlock) times).getLong(row);
            long hour = zoned ? CalendarFunction.hourOfMillis(DateTimeEncoding.unpackMillisUtc(first)) : CalendarFunction.hourOfMicros(first);
            hours[row] = times.isNull(row) ? NULL_HOUR : hour;
        }
        return hours;
    }

    private Block ofHours(long[] hours)
    {
        Type type = function.resultType(source);
        BlockBuilder results = type.createBlockBuilder(null, 1);
        int[] runs = new int[hours.length];
        Object last = null;
        for (int row = 0; row < hours.length; row++) {
            if (row == 0 || hours[row] != hours[row - 1]) {
                Object value = hours[row] == NULL_HOUR ? null : function.value(source, hours[row]);
                if (row == 0 || !Objects.equals(value, last)) {
                    TypeUtils.writeNativeValue(type, results, value);
                    last = value;
                }
            }
            runs[row] = results.getPositionCount() - 1;
        }
        if (results.getPositionCount() == 1) {
            return RunLengthEncodedBlock.create(results.build(), hours.length);
        }
        return results.getPositionCount() == hours.length ? results.build() : DictionaryBlock.create(hours.length, results.build(), runs);
    }
}
