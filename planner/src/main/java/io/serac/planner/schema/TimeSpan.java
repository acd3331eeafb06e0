package io.serac.planner.schema;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/// The times that a range of `year`, `month`, `day` or `hour` partitions may hold, without its end.
public record TimeSpan(LocalDateTime start, LocalDateTime end)
{
    private static final LocalDateTime EPOCH = LocalDate.EPOCH.atStartOfDay();
    /// Either side of 1970. It is well inside what every temporal type can hold.
    static final long MAX_YEARS = 50_000;

    /// Empty for partitions that are absurdly far away.
    public static Optional<TimeSpan> of(ChronoUnit unit, long lower, long upper)
    {
        long limit = ChronoUnit.YEARS.getDuration().multipliedBy(MAX_YEARS).dividedBy(unit.getDuration());
        if (lower < -limit || upper > limit) {
            return Optional.empty();
        }
        // Iceberg 0.10 and older stored times before 1970 one unit too high
        return Optional.of(new TimeSpan(EPOCH.plus(lower <= 0 ? lower - 1 : lower, unit), EPOCH.plus(upper + 1, unit)));
    }

    boolean lastsOne(ChronoUnit unit)
    {
        return start.plus(1, unit).equals(end);
    }

    /// Counted from 1970.
    long firstHour()
    {
        return ChronoUnit.HOURS.between(EPOCH, start);
    }
}
