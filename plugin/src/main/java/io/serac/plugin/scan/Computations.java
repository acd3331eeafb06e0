package io.serac.plugin.scan;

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
import io.trino.spi.type.TypeUtils;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/// Recognizes the calls that a scan can compute itself.
final class Computations
{
    private static final FunctionName CARDINALITY = new FunctionName("cardinality");
    private static final FunctionName CONTAINS = new FunctionName("contains");

    private Computations() {}

    /// @param columns gives the table column that an expression stands for, if any
    static Optional<Column> asColumn(Call call, Function<ConnectorExpression, Optional<Column>> columns)
    {
        List<ConnectorExpression> arguments = call.getArguments();
        if (call.getFunctionName().equals(CARDINALITY)) {
            return columns.apply(arguments.getFirst())
                    .filter(column -> column.type() instanceof ArrayType || column.type() instanceof MapType)
                    .map(Computation::cardinality);
        }
        if (call.getFunctionName().equals(CONTAINS)
                && arguments.getLast() instanceof Constant element
                && element.getValue() != null
                && IcebergTypes.isPrimitive(element.getType())
                && !TypeUtils.isFloatingPointNaN(element.getType(), element.getValue())) {
            return columns.apply(arguments.getFirst())
                    .filter(column -> column.type() instanceof ArrayType array && array.getElementType().equals(element.getType()))
                    .map(column -> Computation.contains(column, NullableValue.of(element.getType(), element.getValue())));
        }
        return Optional.empty();
    }
}
