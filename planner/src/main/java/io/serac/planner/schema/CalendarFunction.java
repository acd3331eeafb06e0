package io.serac.planner.schema;

import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.DateType;
import io.trino.spi.type.LongTimestamp;
import io.trino.spi.type.LongTimestampWithTimeZone;
import io.trino.spi.type.Type;

import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.LongPredicate;
import java.util.function.LongUnaryOperator;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.Timestamps.MILLISECONDS_PER_HOUR;
import static java.time.temporal.ChronoUnit.DAYS;
import static java.time.temporal.ChronoUnit.HOURS;
import static java.time.temporal.ChronoUnit.MONTHS;
import static java.time.temporal.ChronoUnit.YEARS;

/// The engine's functions of a timestamp that depend only on its hour. Stored times have no zone but UTC, so none needs a zone's rules.
public enum CalendarFunction
{
    HOUR_START(Result.TIMESTAMP, HOURS, hour -> hour),
    DAY_START(Result.TIMESTAMP, DAYS, startOf(day -> day)),
    WEEK_START(Result.TIMESTAMP, DAYS, startOf(day -> day.minusDays(day.getDayOfWeek().ordinal()))),
    MONTH_START(Result.TIMESTAMP, MONTHS, startOf(day -> day.withDayOfMonth(1))),
    QUARTER_START(Result.TIMESTAMP, MONTHS, startOf(day -> day.with(IsoFields.DAY_OF_QUARTER, 1))),
    YEAR_START(Result.TIMESTAMP, YEARS, startOf(day -> day.withDayOfYear(1))),
    DATE(Result.DATE, DAYS, ofDay(LocalDate::toEpochDay)),
    YEAR(Result.NUMBER, YEARS, ofDay(LocalDate::getYear)),
    QUARTER(Result.CYCLIC_NUMBER, MONTHS, ofDay(day -> day.get(IsoFields.QUARTER_OF_YEAR))),
    MONTH(Result.CYCLIC_NUMBER, MONTHS, ofDay(LocalDate::getMonthValue)),
    DAY(Result.CYCLIC_NUMBER, DAYS, ofDay(LocalDate::getDayOfMonth)),
    DAY_OF_WEEK(Result.CYCLIC_NUMBER, DAYS, ofDay(day -> day.getDayOfWeek().getValue())),
    HOUR(Result.CYCLIC_NUMBER, HOURS, hour -> Math.floorMod(hour, 24));

    private static final long MICROSECONDS_PER_HOUR = 1000L * MILLISECONDS_PER_HOUR;
    private static final long MAX_HOUR = TimeSpan.MAX_YEARS * 365 * 24;

    private enum Result
    {
        TIMESTAMP,
        DATE,
        NUMBER,
        CYCLIC_NUMBER,
    }

    private final Result result;
    private final ChronoUnit grain;
    private final LongUnaryOperator ofHour;

    /// @param grain the longest of Iceberg's partition units within which the function never changes
    CalendarFunction(Result result, ChronoUnit grain, LongUnaryOperator ofHour)
    {
        this.result = result;
        this.grain = grain;
        this.ofHour = ofHour;
    }

    public Type resultType(Type source)
    {
        return switch (result) {
            case TIMESTAMP -> source;
            case DATE -> DateType.DATE;
            case NUMBER, CYCLIC_NUMBER -> BIGINT;
        };
    }

    public ChronoUnit grain()
    {
        return grain;
    }

    /// The native value for the timestamps of an hour, which is counted from 1970.
    public Object value(Type source, long hour)
    {
        long value = ofHour.applyAsLong(hour);
        return result == Result.TIMESTAMP ? startOfHour(source, value) : value;
    }

    /// The hour of a native timestamp.
    public static long hourOf(Object timestamp)
    {
        return switch (timestamp) {
            case LongTimestampWithTimeZone zoned -> hourOfMillis(zoned.getEpochMillis());
            case LongTimestamp nanos -> hourOfMicros(nanos.getEpochMicros());
            default -> hourOfMicros((long) timestamp);
        };
    }

    public static long hourOfMillis(long epochMillis)
    {
        return Math.floorDiv(epochMillis, MILLISECONDS_PER_HOUR);
    }

    public static long hourOfMicros(long epochMicros)
    {
        return Math.floorDiv(epochMicros, MICROSECONDS_PER_HOUR);
    }

    /// Exactly the timestamps whose results lie in the domain. Empty if they form no simple ranges, or if a bound is absurdly far away.
    public Optional<Domain> preimage(Type source, Domain domain)
    {
        if (result == Result.CYCLIC_NUMBER) {
            return Optional.empty();
        }
        Comparator<Object> order = Values.order(domain.getType());
        List<Range> ranges = new ArrayList<>();
        for (Range range : domain.getValues().getRanges().getOrderedRanges()) {
            Optional<Long> start = range.getLowValue().map(low -> firstHour(hour -> order.compare(value(source, hour), low) > (range.isLowInclusive() ? -1 : 0)));
            Optional<Long> end = range.getHighValue().map(high -> firstHour(hour -> order.compare(value(source, hour), high) > (range.isHighInclusive() ? 0 : -1)));
            if (Stream.concat(start.stream(), end.stream()).anyMatch(hour -> Math.abs(hour) == MAX_HOUR)) {
                return Optional.empty();
            }
            Range from = start.map(hour -> Range.greaterThanOrEqual(source, startOfHour(source, hour))).orElse(Range.all(source));
            Range until = end.map(hour -> Range.lessThan(source, startOfHour(source, hour))).orElse(Range.all(source));
            from.intersect(until).ifPresent(ranges::add);
        }
        return Optional.of(Domain.create(ValueSet.copyOfRanges(source, ranges), domain.isNullAllowed()));
    }

    /// The results never fall, so a search finds where they pass a bound, and no function needs an inverse.
    private static long firstHour(LongPredicate passed)
    {
        long low = -MAX_HOUR;
        long high = MAX_HOUR;
        while (low < high) {
            long middle = (low + high) >> 1;
            if (passed.test(middle)) {
                high = middle;
            }
            else {
                low = middle + 1;
            }
        }
        return low;
    }

    private static Object startOfHour(Type type, long hour)
    {
        return Values.timestamp(type, Math.multiplyExact(hour, MICROSECONDS_PER_HOUR), 0);
    }

    private static LongUnaryOperator ofDay(ToLongFunction<LocalDate> function)
    {
        return hour -> function.applyAsLong(LocalDate.ofEpochDay(Math.floorDiv(hour, 24)));
    }

    private static LongUnaryOperator startOf(UnaryOperator<LocalDate> firstDay)
    {
        return ofDay(day -> firstDay.apply(day).toEpochDay() * 24);
    }
}
