package io.serac.plugin.maintenance.cleanup;

import com.google.inject.Inject;
import io.airlift.units.Duration;
import io.serac.plugin.connector.Extensions;
import io.serac.plugin.execute.Invocation;
import io.serac.plugin.maintenance.Arguments;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.session.PropertyMetadata;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

import static io.trino.plugin.base.session.PropertyMetadataUtil.durationProperty;
import static io.trino.plugin.base.util.Procedures.checkProcedureArgument;

/// How old something must be to be deleted, and the least that a user may ask for.
public record Retention(CleanupConfig config)
        implements Extensions.Properties
{
    static final Duration DEFAULT = new Duration(7, TimeUnit.DAYS);
    static final PropertyMetadata<Duration> THRESHOLD = durationProperty("retention_threshold", "Keep what is younger than this", null, false);
    static final PropertyMetadata<Instant> OLDER_THAN = Arguments.instant("older_than", "Keep what is from this time or later");

    static final Minimum SNAPSHOTS = new Minimum("expire_snapshots_min_retention", CleanupConfig.EXPIRE_MIN_RETENTION);
    static final Minimum ORPHANS = new Minimum("remove_orphan_files_min_retention", CleanupConfig.ORPHAN_MIN_RETENTION);

    record Minimum(String sessionProperty, String catalogProperty)
    {
        /// @param fallback for a call that gives neither argument
        Instant cutoff(Invocation invocation, Duration fallback)
        {
            Optional<Duration> threshold = invocation.optional(THRESHOLD.getName(), Duration.class);
            Optional<Instant> olderThan = invocation.optional(OLDER_THAN.getName(), Instant.class);
            checkProcedureArgument(threshold.isEmpty() || olderThan.isEmpty(), "Give either retention_threshold or older_than, not both");

            // To the precision of current_timestamp
            Instant now = invocation.session().getStart().plusNanos(500_000).truncatedTo(ChronoUnit.MILLIS);
            Instant cutoff = olderThan.orElseGet(() -> now.minusMillis(threshold.orElse(fallback).toMillis()));
            checkProcedureArgument(!cutoff.isAfter(now), "older_than (%s) is in the future, which no retention allows", cutoff);
            Duration retention = threshold.orElseGet(() -> Duration.succinctDuration(now.toEpochMilli() - cutoff.toEpochMilli(), TimeUnit.MILLISECONDS));
            checkProcedureArgument(
                    !cutoff.isAfter(now.minusMillis(in(invocation.session()).toMillis())),
                    "Retention specified (%s) is shorter than the minimum retention configured in the system (%s). The catalog property %s and the session property %s set the minimum",
                    retention,
                    in(invocation.session()),
                    catalogProperty,
                    sessionProperty);
            return cutoff;
        }

        Duration in(ConnectorSession session)
        {
            return session.getProperty(sessionProperty, Duration.class);
        }
    }

    @Inject
    public Retention {}

    @Override
    public List<PropertyMetadata<?>> session()
    {
        return List.of(
                durationProperty(SNAPSHOTS.sessionProperty(), "Shortest retention that expire_snapshots accepts", config.getExpireMinRetention(), false),
                durationProperty(ORPHANS.sessionProperty(), "Shortest retention that remove_orphan_files accepts", config.getOrphanMinRetention(), false));
    }
}
