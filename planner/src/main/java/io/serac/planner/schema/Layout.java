package io.serac.planner.schema;

import io.airlift.slice.Slice;
import io.trino.spi.predicate.NullableValue;
import io.trino.spi.type.Type;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.transforms.UnknownTransform;
import org.jspecify.annotations.Nullable;

import java.net.URLEncoder;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

/// A partition spec with its source types resolved. Unlike Iceberg's own, it outlives its source columns and travels to workers.
public record Layout(int specId, List<Field> fields)
{
    private static final Map<String, ChronoUnit> TIME_UNITS = Map.of("year", ChronoUnit.YEARS, "month", ChronoUnit.MONTHS, "day", ChronoUnit.DAYS, "hour", ChronoUnit.HOURS);

    /// @param transform as Iceberg spells it, such as `bucket[16]`
    /// @param sourceType empty if no schema of the table has the source column any more
    public record Field(int id, String name, int sourceId, String transform, Optional<Type> sourceType)
    {
        public boolean identity()
        {
            return transform.equals("identity");
        }

        public boolean alwaysNull()
        {
            return transform.equals("void");
        }

        public Optional<ChronoUnit> timeUnit()
        {
            return Layout.timeUnit(transform);
        }

        /// The transform without its parameter.
        public String function()
        {
            return transform.endsWith("]") ? transform.substring(0, Math.max(0, transform.indexOf('['))) : transform;
        }

        /// The number of buckets, or the width of a truncation. Only for a field that has a [#resultType]; zero for other transforms.
        public int parameter()
        {
            return transform.endsWith("]") ? Integer.parseInt(transform, function().length() + 1, transform.length() - 1, 10) : 0;
        }

        /// Empty if the source type or the transform is unknown.
        public Optional<Type> resultType()
        {
            Transform<?, ?> parsed = Transforms.fromString(transform);
            return sourceType.flatMap(IcebergTypes::primitiveToIceberg)
                    .filter(source -> !(parsed instanceof UnknownTransform) && parsed.canTransform(source))
                    .flatMap(source -> IcebergTypes.primitiveToTrino(parsed.getResultType(source)));
        }

        /// As Iceberg shows it to people, such as `2026-03` for a month.
        ///
        /// @param value a native value of [#resultType]
        @SuppressWarnings("unchecked")
        public String humanString(Type resultType, Object value)
        {
            return ((Transform<?, Object>) Transforms.fromString(transform)).toHumanString(IcebergTypes.primitiveToIceberg(resultType).orElseThrow(), Values.toIceberg(resultType, value));
        }

        private String display(@Nullable Object stored)
        {
            Optional<Type> type = resultType();
            if (stored == null || type.isEmpty()) {
                return String.valueOf(stored instanceof Slice text ? text.toStringUtf8() : stored);
            }
            return humanString(type.get(), Values.fromIceberg(type.get(), stored));
        }
    }

    /// Source types come from `schema` if it has the column, and otherwise from the newest schema that does.
    public static Layout of(PartitionSpec spec, Schema schema, TableMetadata metadata)
    {
        return new Layout(spec.specId(), spec.fields().stream()
                .map(field -> new Field(field.fieldId(), field.name(), field.sourceId(), field.transform().toString(), sourceType(field.sourceId(), schema, metadata)))
                .toList());
    }

    public static Optional<ChronoUnit> timeUnit(String transform)
    {
        return Optional.ofNullable(TIME_UNITS.get(transform));
    }

    public boolean unpartitioned()
    {
        return fields.stream().allMatch(Field::alwaysNull);
    }

    /// The value that a column has in all rows of the partition, if the column is an identity source.
    public Optional<NullableValue> identityValue(Partition partition, int columnId, Type type)
    {
        for (int position = 0; position < fields.size(); position++) {
            if (fields.get(position).sourceId() == columnId && fields.get(position).identity()) {
                Object stored = partition.values().get(position);
                return Optional.of(new NullableValue(type, stored == null ? null : Values.fromIceberg(type, stored)));
            }
        }
        return Optional.empty();
    }

    /// The value that a column has in all rows of the partition, if it is a [CalendarFunction] and the partition is fine enough.
    public Optional<NullableValue> calendarValue(Partition partition, Column column)
    {
        CalendarFunction function = column.calendarFunction().orElse(null);
        for (int position = 0; function != null && position < fields.size(); position++) {
            Field field = fields.get(position);
            Optional<ChronoUnit> unit = field.timeUnit().filter(found -> field.sourceId() == column.source().id() && found.compareTo(function.grain()) <= 0);
            if (unit.isPresent() && partition.values().get(position) instanceof Long count
                    && TimeSpan.of(unit.get(), count, count).orElse(null) instanceof TimeSpan span && span.lastsOne(unit.get())) {
                return Optional.of(NullableValue.of(column.type(), function.value(column.source().type(), span.firstHour())));
            }
        }
        return Optional.empty();
    }

    /// The partition as Iceberg spells it in paths: `a=1/b=2`.
    public String display(Partition partition)
    {
        return IntStream.range(0, fields.size())
                .mapToObj(index -> URLEncoder.encode(fields.get(index).name(), UTF_8) + "=" + URLEncoder.encode(fields.get(index).display(partition.values().get(index)), UTF_8))
                .collect(joining("/"));
    }

    private static Optional<Type> sourceType(int sourceId, Schema schema, TableMetadata metadata)
    {
        return Stream.concat(Stream.of(schema, metadata.schema()), metadata.schemas().reversed().stream())
                .map(candidate -> candidate.findType(sourceId))
                .filter(Objects::nonNull)
                .findFirst()
                .flatMap(IcebergTypes::primitiveToTrino);
    }
}
