package io.serac.plugin.materialized;

import io.serac.planner.schema.Layout;
import io.serac.plugin.ddl.column.ColumnTypes;
import io.serac.plugin.ddl.layout.PartitionSpecs;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ConnectorMaterializedViewDefinition;
import io.trino.spi.type.NumberType;
import io.trino.spi.type.TimeType;
import io.trino.spi.type.TimeWithTimeZoneType;
import io.trino.spi.type.TimestampType;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeManager;
import org.apache.iceberg.Schema;

import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.Locale.ENGLISH;

/// The columns of a storage table. Trino casts them back to the view's types, so a value that Iceberg would round, or strip of its zone, is kept as text.
final class StorageColumns
{
    private static final int MICROSECONDS = 6;

    private StorageColumns() {}

    /// An instant that the table is partitioned by has to stay one, and so loses its zone.
    static List<ColumnMetadata> of(ConnectorMaterializedViewDefinition view, List<String> partitioning, TypeManager types)
    {
        Schema withInstants = ColumnTypes.schema(columns(view, types, _ -> true), ZoneOffset.UTC);
        Set<String> temporal = PartitionSpecs.parse(withInstants, partitioning).stream()
                .filter(term -> Layout.timeUnit(term.transform()).isPresent())
                .map(term -> withInstants.findColumnName(term.sourceId()))
                .collect(toImmutableSet());
        return columns(view, types, temporal::contains);
    }

    private static List<ColumnMetadata> columns(ConnectorMaterializedViewDefinition view, TypeManager types, Predicate<String> staysInstant)
    {
        return view.getColumns().stream()
                .map(column -> {
                    Type type = types.getType(column.getType());
                    boolean instant = type instanceof TimestampWithTimeZoneType timestamp && timestamp.getPrecision() <= MICROSECONDS && staysInstant.test(column.getName().toLowerCase(ENGLISH));
                    Type exact = instant ? type : ColumnTypes.replacePrimitives(type, StorageColumns::exact, types.getTypeOperators());
                    return new ColumnMetadata(column.getName(), ColumnTypes.widen(exact, 2, types.getTypeOperators()));
                })
                .toList();
    }

    private static Type exact(Type type)
    {
        return switch (type) {
            case TimeType time when time.getPrecision() > MICROSECONDS -> VARCHAR;
            case TimestampType timestamp when timestamp.getPrecision() > MICROSECONDS -> VARCHAR;
            case TimeWithTimeZoneType _, TimestampWithTimeZoneType _, NumberType _ -> VARCHAR;
            default -> type;
        };
    }
}
