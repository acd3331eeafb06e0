package io.serac.plugin.table;

import io.airlift.slice.Slice;
import io.serac.catalog.CatalogTable;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableVersion;
import io.trino.spi.connector.PointerType;
import io.trino.spi.type.DateTimeEncoding;
import io.trino.spi.type.DateType;
import io.trino.spi.type.LongTimestamp;
import io.trino.spi.type.LongTimestampWithTimeZone;
import io.trino.spi.type.TimestampType;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.Type;
import io.trino.spi.type.VarcharType;
import org.apache.iceberg.HistoryEntry;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

import static io.trino.spi.StandardErrorCode.INVALID_ARGUMENTS;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.IntegerType.INTEGER;
import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNullElse;

/// Resolves `FOR VERSION AS OF` and `FOR TIMESTAMP AS OF`.
public final class Versions
{
    private Versions() {}

    /// A branch shows the table's schema; a tag or a snapshot shows the schema that it was written with.
    public static TableVersion resolve(ConnectorSession session, CatalogTable table, ConnectorTableVersion version)
    {
        Type type = version.getVersionType();
        if (version.getPointerType() == PointerType.TEMPORAL) {
            return atSnapshot(table, snapshotIdAsOf(table, instant(session, type, version.getVersion())), Optional.empty());
        }
        if (type.equals(BIGINT) || type.equals(INTEGER)) {
            return atSnapshot(table, (long) version.getVersion(), Optional.empty());
        }
        if (!(type instanceof VarcharType)) {
            throw new TrinoException(NOT_SUPPORTED, "Unsupported type for table version: " + type.getDisplayName());
        }
        String name = ((Slice) version.getVersion()).toStringUtf8();
        SnapshotRef ref = table.metadata().ref(name);
        if (ref == null && name.equals(SnapshotRef.MAIN_BRANCH)) {
            return TableVersion.current(table);
        }
        if (ref == null) {
            throw new TrinoException(INVALID_ARGUMENTS, "Cannot find snapshot with reference name: " + name);
        }
        return ref.isBranch()
                ? TableVersion.of(table, snapshot(table, ref.snapshotId()), table.metadata().schema(), Optional.of(name))
                : atSnapshot(table, ref.snapshotId(), Optional.of(name));
    }

    public static Snapshot snapshot(CatalogTable table, long snapshotId)
    {
        Snapshot snapshot = table.metadata().snapshot(snapshotId);
        if (snapshot == null) {
            throw new TrinoException(INVALID_ARGUMENTS, "Table %s has no snapshot with ID %s".formatted(table.name(), snapshotId));
        }
        return snapshot;
    }

    /// The snapshot that was current then. The log decides, not the snapshots' own times, and it may be slightly out of order.
    public static long snapshotIdAsOf(CatalogTable table, Instant time)
    {
        return table.metadata().snapshotLog().reversed().stream()
                .filter(entry -> !Instant.ofEpochMilli(entry.timestampMillis()).isAfter(time))
                .max(comparingLong(HistoryEntry::timestampMillis))
                .orElseThrow(() -> new TrinoException(INVALID_ARGUMENTS, "No version history table %s at or before %s".formatted(table.name(), time)))
                .snapshotId();
    }

    private static TableVersion atSnapshot(CatalogTable table, long snapshotId, Optional<String> ref)
    {
        Snapshot snapshot = snapshot(table, snapshotId);
        return TableVersion.of(table, snapshot, table.metadata().schemasById().getOrDefault(requireNonNullElse(snapshot.schemaId(), -1), table.metadata().schema()), ref);
    }

    private static Instant instant(ConnectorSession session, Type type, Object value)
    {
        ZoneId zone = session.getTimeZoneKey().getZoneId();
        return switch (type) {
            case DateType _ -> LocalDate.ofEpochDay((long) value).atStartOfDay(zone).toInstant();
            case TimestampType _ -> {
                long micros = value instanceof LongTimestamp timestamp ? timestamp.getEpochMicros() : (long) value;
                yield Instant.EPOCH.plus(micros, ChronoUnit.MICROS).atOffset(ZoneOffset.UTC).atZoneSimilarLocal(zone).toInstant();
            }
            case TimestampWithTimeZoneType _ -> Instant.ofEpochMilli(value instanceof LongTimestampWithTimeZone timestamp ? timestamp.getEpochMillis() : DateTimeEncoding.unpackMillisUtc((long) value));
            default -> throw new TrinoException(NOT_SUPPORTED, "Unsupported type for temporal table version: " + type.getDisplayName());
        };
    }
}
