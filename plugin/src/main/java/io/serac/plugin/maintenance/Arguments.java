package io.serac.plugin.maintenance;

import io.serac.plugin.execute.Invocation;
import io.trino.spi.session.PropertyMetadata;
import io.trino.spi.type.SqlTimestampWithTimeZone;

import java.time.Instant;

import static io.trino.spi.session.PropertyMetadata.booleanProperty;
import static io.trino.spi.type.TimestampWithTimeZoneType.TIMESTAMP_TZ_PICOS;

/// Arguments that several procedures take.
public final class Arguments
{
    public static final PropertyMetadata<Boolean> DRY_RUN = booleanProperty("dry_run", "Return the figures and change nothing", false, false);

    private Arguments() {}

    public static boolean dryRun(Invocation invocation)
    {
        return invocation.required(DRY_RUN.getName(), Boolean.class);
    }

    /// Takes a date or a timestamp of any precision; one without a zone is in the session's.
    public static PropertyMetadata<Instant> instant(String name, String description)
    {
        return new PropertyMetadata<>(
                name,
                description,
                TIMESTAMP_TZ_PICOS,
                Instant.class,
                null,
                false,
                value -> Instant.ofEpochMilli(((SqlTimestampWithTimeZone) value).getEpochMillis()),
                value -> value);
    }
}
