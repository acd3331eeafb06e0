package io.serac.plugin.ddl.layout;

import com.google.common.primitives.Ints;
import io.serac.plugin.ddl.column.Fields;
import io.trino.spi.TrinoException;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Schema;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.types.Types.NestedField;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

import static io.trino.spi.StandardErrorCode.INVALID_TABLE_PROPERTY;
import static java.util.Locale.ENGLISH;
import static java.util.stream.Collectors.joining;

/// A transform of a column.
///
/// @param transform as Iceberg's metadata spells it, such as `bucket[16]`
public record Term(int sourceId, String transform)
{
    private static final String PART = "(?:\"(?:[^\"]|\"\")*+\"|`(?:[^`]|``)*+`|[^\\s\"`(),.]++)";
    private static final String NAME = PART + "(?:\\." + PART + ")*+";
    private static final Pattern PARTS = Pattern.compile(PART);
    private static final Pattern COLUMN = Pattern.compile(NAME);
    private static final Pattern CALL = Pattern.compile("(\\w++)\\s*+\\(\\s*+(" + NAME + ")\\s*+(?:,\\s*+(" + NAME + ")\\s*+)?\\)");
    private static final Pattern NUMBER = Pattern.compile("-?\\d++");
    private static final Pattern PLAIN_NAME = Pattern.compile("[a-z_][a-z0-9_]*+");
    private static final Pattern SIZED = Pattern.compile("(\\w+)\\[(\\d+)]");

    static final String IDENTITY = "identity";
    static final String VOID = "void";

    /// Takes Trino's spellings and Spark's: `c`, `day(c)` or `days(c)`, `bucket(c, 16)` or `bucket(16, c)`.
    public static Term parse(Schema schema, String text)
    {
        String stripped = text.strip();
        if (COLUMN.matcher(stripped).matches()) {
            return bind(schema, text, stripped, IDENTITY);
        }
        Matcher call = CALL.matcher(stripped);
        if (!call.matches()) {
            throw invalid(text, "expected a column, or a transform such as day(c) or bucket(c, 16)");
        }
        String function = call.group(1).toLowerCase(ENGLISH);
        String first = call.group(2);
        String second = call.group(3);
        if (function.equals("bucket") || function.equals("truncate")) {
            boolean sizeFirst = NUMBER.matcher(first).matches();
            Integer size = second == null ? null : Ints.tryParse(sizeFirst ? first : second);
            if (size == null || size <= 0) {
                throw invalid(text, function + " takes a column and a number from 1 to " + Integer.MAX_VALUE);
            }
            return bind(schema, text, sizeFirst ? second : first, function + "[" + size + "]");
        }
        String transform = switch (function) {
            case "year", "years" -> "year";
            case "month", "months" -> "month";
            case "day", "days", "date" -> "day";
            case "hour", "hours", "date_hour" -> "hour";
            case IDENTITY, VOID -> function;
            default -> throw invalid(text, "the transforms are year, month, day, hour, bucket, truncate and void");
        };
        if (second != null) {
            throw invalid(text, function + " takes only a column");
        }
        return bind(schema, text, first, transform);
    }

    static Term of(PartitionField field)
    {
        return new Term(field.sourceId(), field.transform().toString());
    }

    /// The transform's name, without its size.
    String function()
    {
        return SIZED.matcher(transform).replaceFirst("$1");
    }

    /// Trino's spelling.
    public String toSql(Schema schema)
    {
        String name = schema.findColumnName(sourceId);
        String column = PLAIN_NAME.matcher(name).matches() ? name : '"' + name.replace("\"", "\"\"") + '"';
        if (transform.equals(IDENTITY)) {
            return column;
        }
        Matcher sized = SIZED.matcher(transform);
        return function() + "(" + column + (sized.matches() ? ", " + sized.group(2) : "") + ")";
    }

    private static Term bind(Schema schema, String text, String name, String transform)
    {
        String path = PARTS.matcher(name).results().map(part -> unquote(part.group())).collect(joining("."));
        NestedField source = Fields.find(schema, path).orElseThrow(() -> invalid(text, "column '%s' not found".formatted(path)));
        if (!source.type().isPrimitiveType() || schema.accessorForField(source.fieldId()) == null) {
            throw invalid(text, "column '%s' must be of a primitive type, and not inside an array or a map".formatted(path));
        }
        Transform<?, ?> parsed = Transforms.fromString(transform);
        if (!parsed.canTransform(source.type())) {
            throw invalid(text, "the transform does not apply to column '%s' of type %s".formatted(path, source.type()));
        }
        return new Term(source.fieldId(), transform);
    }

    private static String unquote(String part)
    {
        String quote = part.substring(0, 1);
        return quote.equals("\"") || quote.equals("`") ? part.substring(1, part.length() - 1).replace(quote + quote, quote) : part;
    }

    private static TrinoException invalid(String text, String reason)
    {
        return new TrinoException(INVALID_TABLE_PROPERTY, "Invalid partition or sort field '%s': %s".formatted(text, reason));
    }
}
