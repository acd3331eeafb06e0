package io.serac.plugin.inspect;

import io.serac.planner.manifest.Longs;
import io.trino.spi.block.RowValueBuilder;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.type.RowType;
import io.trino.spi.type.Type;
import org.jspecify.annotations.Nullable;

import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.spi.type.TypeUtils.writeNativeValue;
import static io.trino.spi.type.VarcharType.VARCHAR;

/// The columns and rows of a metadata table. A field is computed only for queries that read it.
record Listing<R>(List<Field<R>> fields, Rows<R> rows)
{
    interface Rows<R>
    {
        /// @param withMetrics whether a field will look at column metrics
        Stream<R> open(boolean withMetrics);
    }

    /// @param value gives a native value of the type, or null
    record Field<R>(String name, Type type, boolean needsMetrics, Function<R, @Nullable Object> value)
    {
        static <R> Field<R> of(String name, Type type, Function<R, @Nullable Object> value)
        {
            return new Field<>(name, type, false, value);
        }

        static <R> Field<R> ofMetrics(String name, Type type, Function<R, @Nullable Object> value)
        {
            return new Field<>(name, type, true, value);
        }

        static <R> Field<R> text(String name, Function<R, @Nullable String> value)
        {
            return of(name, VARCHAR, row -> value.apply(row) instanceof String text ? utf8Slice(text) : null);
        }

        static <R> Field<R> boxed(String name, Type type, Function<R, @Nullable Number> value)
        {
            return of(name, type, row -> value.apply(row) instanceof Number number ? (Object) number.longValue() : null);
        }

        /// Null where the value is [Longs#ABSENT].
        static <R> Field<R> number(String name, Type type, ToLongFunction<R> value)
        {
            return of(name, type, row -> {
                long number = value.applyAsLong(row);
                return number == Longs.ABSENT ? null : (Object) number;
            });
        }

        static <R> Field<R> row(String name, List<Field<R>> fields)
        {
            RowType type = RowType.from(fields.stream().map(field -> RowType.field(field.name(), field.type())).toList());
            return new Field<>(name, type, fields.stream().anyMatch(Field::needsMetrics), row -> RowValueBuilder.buildRowValue(type, builders -> {
                for (int index = 0; index < fields.size(); index++) {
                    writeNativeValue(fields.get(index).type(), builders.get(index), fields.get(index).value().apply(row));
                }
            }));
        }

        /// The same field over rows that hold or lead to this one's. It is null where they do not.
        <S> Field<S> via(Function<S, @Nullable R> part)
        {
            return new Field<>(name, type, needsMetrics, row -> {
                R inner = part.apply(row);
                return inner == null ? null : value.apply(inner);
            });
        }
    }

    List<ColumnMetadata> columns()
    {
        return fields.stream().map(field -> new ColumnMetadata(field.name(), field.type())).toList();
    }
}
