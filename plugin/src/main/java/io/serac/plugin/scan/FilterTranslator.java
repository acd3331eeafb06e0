package io.serac.plugin.scan;

import io.airlift.slice.Slice;
import io.serac.common.filter.Filter;
import io.serac.common.filter.LikePattern;
import io.serac.planner.schema.Column;
import io.serac.planner.schema.IcebergTypes;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.expression.Call;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.expression.Constant;
import io.trino.spi.expression.FunctionName;
import io.trino.spi.expression.Variable;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeUtils;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.spi.expression.StandardFunctions.AND_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.BETWEEN_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.EQUAL_OPERATOR_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.GREATER_THAN_OPERATOR_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.GREATER_THAN_OR_EQUAL_OPERATOR_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.IDENTICAL_OPERATOR_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.IN_PREDICATE_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.IS_NULL_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.LESS_THAN_OPERATOR_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.LESS_THAN_OR_EQUAL_OPERATOR_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.LIKE_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.NOT_EQUAL_OPERATOR_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.NOT_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.OR_FUNCTION_NAME;
import static io.trino.spi.type.BooleanType.BOOLEAN;
import static io.trino.spi.type.VarcharType.VARCHAR;

/// Translates the engine's expressions into filters that match exactly the same rows, where it can.
public record FilterTranslator(Map<String, ColumnHandle> assignments)
{
    private static final FunctionName STARTS_WITH = new FunctionName("starts_with");

    /// The part of the domains that a scan can enforce.
    public static Filter<Column> enforceable(TupleDomain<ColumnHandle> domains)
    {
        return onStoredColumns(Filter.of(domains.transformKeys(Column.class::cast).filter(FilterTranslator::canEnforce)));
    }

    /// A condition on `date(ts)` or the like becomes one on `ts`, which prunes. The engine cannot do that for a zoned timestamp,
    /// as it does not know that all our values are in UTC.
    private static Filter<Column> onStoredColumns(Filter<Column> filter)
    {
        return filter.rewrite(leaf -> {
            Column source = leaf.column().source();
            return leaf.column().calendarFunction()
                    .flatMap(function -> function.preimage(source.type(), ((Filter.In<Column>) leaf).domain()))
                    .map(domain -> Filter.in(source, domain))
                    .orElse(leaf);
        });
    }

    static boolean canEnforce(Column column, Domain domain)
    {
        boolean nullTest = domain.getValues().isAll() || domain.getValues().isNone();
        return nullTest || IcebergTypes.isPrimitive(column.type()) || column.hidden().isPresent();
    }

    Optional<Filter<Column>> translate(ConnectorExpression expression)
    {
        return translate(expression, false).map(FilterTranslator::onStoredColumns);
    }

    private Optional<Filter<Column>> translate(ConnectorExpression expression, boolean negated)
    {
        Optional<Column> flag = column(expression);
        if (flag.isPresent()) {
            return Optional.of(Filter.in(flag.get(), Domain.singleValue(BOOLEAN, !negated)));
        }
        if (!(expression instanceof Call call) || call.getArguments().isEmpty()) {
            return Optional.empty();
        }
        FunctionName name = call.getFunctionName();
        List<ConnectorExpression> arguments = call.getArguments();
        if (name.equals(NOT_FUNCTION_NAME)) {
            return translate(arguments.getFirst(), !negated);
        }
        if (name.equals(AND_FUNCTION_NAME) || name.equals(OR_FUNCTION_NAME)) {
            List<Filter<Column>> terms = arguments.stream().flatMap(argument -> translate(argument, negated).stream()).toList();
            return Optional.of(name.equals(AND_FUNCTION_NAME) != negated ? Filter.and(terms) : Filter.or(terms)).filter(_ -> terms.size() == arguments.size());
        }
        if (name.equals(IS_NULL_FUNCTION_NAME)) {
            return column(arguments.getFirst()).map(column -> Filter.in(column, negated ? Domain.notNull(column.type()) : Domain.onlyNull(column.type())));
        }
        if (name.equals(LIKE_FUNCTION_NAME)) {
            return column(arguments.getFirst())
                    .filter(column -> column.type().equals(VARCHAR))
                    .flatMap(column -> pattern(arguments.subList(1, arguments.size())).map(pattern -> new Filter.Like<>(column, pattern, negated)));
        }
        if (name.equals(STARTS_WITH) && arguments.getLast() instanceof Constant constant && constant.getValue() instanceof Slice prefix) {
            // A pattern is text, which cannot hold bytes that are not UTF-8
            return column(arguments.getFirst())
                    .filter(column -> column.type().equals(VARCHAR) && utf8Slice(prefix.toStringUtf8()).equals(prefix))
                    .map(column -> new Filter.Like<>(column, new LikePattern(List.of(prefix.toStringUtf8(), "")), negated));
        }
        // Against a constant that is not null, the two differ only in how they negate
        return comparison(name.equals(IDENTICAL_OPERATOR_FUNCTION_NAME) && !negated ? EQUAL_OPERATOR_FUNCTION_NAME : name, arguments, negated);
    }

    private Optional<Filter<Column>> comparison(FunctionName name, List<ConnectorExpression> arguments, boolean negated)
    {
        boolean constantFirst = arguments.size() == 2 && arguments.getFirst() instanceof Constant;
        List<ConnectorExpression> ordered = constantFirst ? arguments.reversed() : arguments;
        Optional<Column> column = column(ordered.getFirst()).filter(candidate -> IcebergTypes.isPrimitive(candidate.type()));
        if (column.isEmpty() || ordered.size() < 2) {
            return Optional.empty();
        }
        Type type = column.get().type();
        List<Object> values = new ArrayList<>();
        for (ConnectorExpression operand : name.equals(IN_PREDICATE_FUNCTION_NAME) ? ordered.get(1).getChildren() : ordered.subList(1, ordered.size())) {
            if (!(operand instanceof Constant constant) || !constant.getType().equals(type) || constant.getValue() == null || TypeUtils.isFloatingPointNaN(type, constant.getValue())) {
                return Optional.empty();
            }
            values.add(constant.getValue());
        }
        boolean complement = negated != name.equals(NOT_EQUAL_OPERATOR_FUNCTION_NAME);
        // NaN passes a negated comparison, and a domain cannot say so
        if (values.isEmpty() || (complement && IcebergTypes.isFloatingPoint(type))) {
            return Optional.empty();
        }
        return matchingValues(name, constantFirst, type, values).map(set -> Filter.in(column.get(), Domain.create(complement ? set.complement() : set, false)));
    }

    private static Optional<ValueSet> matchingValues(FunctionName name, boolean constantFirst, Type type, List<Object> values)
    {
        Object value = values.getFirst();
        if (name.equals(EQUAL_OPERATOR_FUNCTION_NAME) || name.equals(NOT_EQUAL_OPERATOR_FUNCTION_NAME) || name.equals(IN_PREDICATE_FUNCTION_NAME)) {
            return Optional.of(ValueSet.copyOf(type, values));
        }
        if (name.equals(BETWEEN_FUNCTION_NAME)) {
            return Optional.of(ValueSet.ofRanges(Range.greaterThanOrEqual(type, value)).intersect(ValueSet.ofRanges(Range.lessThanOrEqual(type, values.getLast()))));
        }
        boolean less = name.equals(LESS_THAN_OPERATOR_FUNCTION_NAME) || name.equals(LESS_THAN_OR_EQUAL_OPERATOR_FUNCTION_NAME);
        boolean inclusive = name.equals(LESS_THAN_OR_EQUAL_OPERATOR_FUNCTION_NAME) || name.equals(GREATER_THAN_OR_EQUAL_OPERATOR_FUNCTION_NAME);
        if (!less && !inclusive && !name.equals(GREATER_THAN_OPERATOR_FUNCTION_NAME)) {
            return Optional.empty();
        }
        if (less != constantFirst) {
            return Optional.of(ValueSet.ofRanges(inclusive ? Range.lessThanOrEqual(type, value) : Range.lessThan(type, value)));
        }
        return Optional.of(ValueSet.ofRanges(inclusive ? Range.greaterThanOrEqual(type, value) : Range.greaterThan(type, value)));
    }

    private static Optional<LikePattern> pattern(List<ConnectorExpression> arguments)
    {
        List<String> texts = arguments.stream()
                .flatMap(argument -> argument instanceof Constant constant && constant.getValue() instanceof Slice text ? Stream.of(text.toStringUtf8()) : Stream.empty())
                .toList();
        if (texts.size() < arguments.size() || (texts.size() > 1 && texts.get(1).length() != 1)) {
            return Optional.empty();
        }
        return LikePattern.parse(texts.getFirst(), texts.size() > 1 ? Optional.of(texts.get(1).charAt(0)) : Optional.empty());
    }

    private Optional<Column> column(ConnectorExpression expression)
    {
        return switch (expression) {
            case Variable variable -> Optional.ofNullable((Column) assignments.get(variable.getName()));
            case Call call -> Computations.asColumn(call, this::column);
            default -> Optional.empty();
        };
    }
}
