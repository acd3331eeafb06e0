package io.serac.plugin.hive;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.collect.Iterables;
import io.serac.catalog.HiveTable;
import io.trino.spi.TrinoException;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

import static com.google.common.base.Preconditions.checkArgument;
import static io.serac.format.ParquetLimits.MAX_DEPTH;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static java.util.Locale.ENGLISH;

/// Reads a type as Hive spells it, such as `map<string,array<decimal(9,2)>>`.
final class HiveTypes
{
    private static final Pattern TOKEN = Pattern.compile("`[^`]*+`|[<>(),:]|[^\\s<>(),:]++");

    private final Deque<String> tokens;
    private final Type timestamp;
    private final IntSupplier ids;

    private HiveTypes(String text, Type timestamp, IntSupplier ids)
    {
        this.tokens = TOKEN.matcher(text).results().map(MatchResult::group).collect(Collectors.toCollection(ArrayDeque::new));
        this.timestamp = timestamp;
        this.ids = ids;
    }

    /// @param timestamp what Hive's `timestamp` becomes
    /// @param ids numbers the nested fields
    static Type toIceberg(HiveTable.Column column, Type timestamp, IntSupplier ids)
    {
        HiveTypes parser = new HiveTypes(column.type(), timestamp, ids);
        try {
            Type type = parser.type(0);
            checkArgument(parser.tokens.isEmpty());
            return type;
        }
        catch (IllegalArgumentException | NoSuchElementException e) {
            throw new TrinoException(NOT_SUPPORTED, "Column '%s' has the Hive type %s, which is not supported".formatted(column.name(), Ascii.truncate(column.type(), 200, "...")), e);
        }
    }

    private Type type(int depth)
    {
        checkArgument(depth <= MAX_DEPTH, "nested too deeply");
        return switch (tokens.pop().toLowerCase(ENGLISH)) {
            case "boolean" -> Types.BooleanType.get();
            case "tinyint", "smallint", "int", "integer" -> Types.IntegerType.get();
            case "bigint" -> Types.LongType.get();
            case "float" -> Types.FloatType.get();
            case "double" -> Types.DoubleType.get();
            case "date" -> Types.DateType.get();
            case "timestamp" -> timestamp;
            case "binary" -> Types.BinaryType.get();
            case "string", "varchar", "char" -> {
                numbers();
                yield Types.StringType.get();
            }
            case "decimal" -> {
                List<Integer> numbers = numbers();
                yield Types.DecimalType.of(numbers.isEmpty() ? 10 : numbers.getFirst(), numbers.size() < 2 ? 0 : numbers.get(1));
            }
            case "array" -> Types.ListType.ofOptional(ids.getAsInt(), Iterables.getOnlyElement(list("<", () -> type(depth + 1), ">")));
            case "map" -> {
                List<Type> types = list("<", () -> type(depth + 1), ">");
                checkArgument(types.size() == 2);
                yield Types.MapType.ofOptional(ids.getAsInt(), ids.getAsInt(), types.getFirst(), types.getLast());
            }
            case "struct" -> Types.StructType.of(list("<", () -> field(depth + 1), ">"));
            default -> throw new IllegalArgumentException("unknown type");
        };
    }

    private Types.NestedField field(int depth)
    {
        String name = CharMatcher.is('`').trimFrom(tokens.pop());
        checkArgument(skip(":"));
        return Types.NestedField.optional(ids.getAsInt(), name, type(depth));
    }

    private List<Integer> numbers()
    {
        return "(".equals(tokens.peek()) ? list("(", () -> Integer.valueOf(tokens.pop()), ")") : List.of();
    }

    private <T> List<T> list(String open, Supplier<T> element, String close)
    {
        checkArgument(skip(open));
        List<T> elements = new ArrayList<>();
        do {
            elements.add(element.get());
        }
        while (skip(","));
        checkArgument(skip(close));
        return elements;
    }

    private boolean skip(String token)
    {
        return token.equals(tokens.peek()) && tokens.remove(token);
    }
}
