package io.serac.plugin.scan;

import com.google.common.base.Ascii;
import io.airlift.slice.Slice;
import io.serac.planner.schema.CalendarFunction;
import io.serac.planner.schema.Column;
import io.serac.planner.schema.Computation;
import io.serac.planner.schema.IcebergTypes;
import io.trino.spi.expression.Call;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.expression.Constant;
import io.trino.spi.expression.FunctionName;
import io.trino.spi.predicate.NullableValue;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.MapType;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeUtils;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

import static io.trino.spi.expression.StandardFunctions.CAST_FUNCTION_NAME;
import static io.trino.spi.type.DateType.DATE;
import static io.trino.spi.type.TimestampType.TIMESTAMP_MICROS;
import static io.trino.spi.type.TimestampType.TIMESTAMP_NANOS;
import static io.trino.spi.type.TimestampWithTimeZoneType.TIMESTAMP_TZ_MICROS;
import static io.trino.spi.type.TimestampWithTimeZoneType.TIMESTAMP_TZ_NANOS;

/// Recognizes the calls that a scan can compute itself.
final class Computations
{
    private static final FunctionName CARDINALITY = new FunctionName("cardinality");
    private static final FunctionName CONTAINS = new FunctionName("contains");

    private static final FunctionName DATE_TRUNC = new FunctionName("date_trunc");
    private static final Map<String, CalendarFunction> TRUNCATIONS = Map.of(
            "hour", CalendarFunction.HOUR_START,
            "day", CalendarFunction.DAY_START,
            "week", CalendarFunction.WEEK_START,
            "month", CalendarFunction.MONTH_START,
            "quarter", CalendarFunction.QUARTER_START,
            "year", CalendarFunction.YEAR_START);
    private static final Map<FunctionName, CalendarFunction> FIELDS = Map.of(
            new FunctionName("year"), CalendarFunction.YEAR,
            new FunctionName("quarter"), CalendarFunction.QUARTER,
            new FunctionName("month"), CalendarFunction.MONTH,
            new FunctionName("day"), CalendarFunction.DAY,
            new FunctionName("day_of_week"), CalendarFunction.DAY_OF_WEEK,
            new FunctionName("hour"), CalendarFunction.HOUR);
    private static final Set<Type> TIMESTAMPS = Set.of(TIMESTAMP_MICROS, TIMESTAMP_NANOS, TIMESTAMP_TZ_MICROS, TIMESTAMP_TZ_NANOS);

    private Computations() {}

    /// @param columns gives the table column that an expression stands for, if any
    static Optional<Column> asColumn(Call call, Function<ConnectorExpression, Optional<Column>> columns)
    {
        List<ConnectorExpression> arguments = call.getArguments();
        if (call.getFunctionName().equals(CARDINALITY)) {
            return columns.apply(arguments.getFirst())
                    .filter(column -> column.type() instanceof ArrayType || column.type() instanceof MapType)
                    .map(column -> new Computation.Cardinality(column).asColumn());
        }
        if (call.getFunctionName().equals(CONTAINS)
                && arguments.getLast() instanceof Constant element
                && element.getValue() != null
                && IcebergTypes.isPrimitive(element.getType())
                && !TypeUtils.isFloatingPointNaN(element.getType(), element.getValue())) {
            return columns.apply(arguments.getFirst())
                    .filter(column -> column.type() instanceof ArrayType array && array.getElementType().equals(element.getType()))
                    .map(column -> new Computation.Contains(column, NullableValue.of(element.getType(), element.getValue())).asColumn());
        }
        return calendarFunction(call).flatMap(function -> columns.apply(arguments.getLast())
                .filter(column -> column.computation().isEmpty() && TIMESTAMPS.contains(column.type()))
                .map(column -> new Computation.Calendar(column, function).asColumn()));
    }

    private static Optional<CalendarFunction> calendarFunction(Call call)
    {
        if (call.getFunctionName().equals(CAST_FUNCTION_NAME) && call.getType().equals(DATE)) {
            return Optional.of(CalendarFunction.DATE);
        }
        if (call.getFunctionName().equals(DATE_TRUNC) && call.getArguments().getFirst() instanceof Constant constant && constant.getValue() instanceof Slice unit) {
            return Optional.ofNullable(TRUNCATIONS.get(Ascii.toLowerCase(unit.toStringUtf8())));
        }
        return Optional.ofNullable(FIELDS.get(call.getFunctionName()));
    }
}
