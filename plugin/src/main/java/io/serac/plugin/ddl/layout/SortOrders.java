package io.serac.plugin.ddl.layout;

import org.apache.iceberg.NullOrder;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortDirection;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.transforms.Transforms;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Sort orders as lists of `term [ASC | DESC] [NULLS FIRST | NULLS LAST]`.
public final class SortOrders
{
    private static final Pattern NULLS = Pattern.compile("\\sNULLS\\s++(FIRST|LAST)$", Pattern.CASE_INSENSITIVE);
    private static final Pattern DIRECTION = Pattern.compile("\\s(ASC|DESC)$", Pattern.CASE_INSENSITIVE);

    private SortOrders() {}

    /// Unless the text says otherwise, nulls sort as the smallest values, as in Iceberg and Spark.
    public static SortOrder parse(Schema schema, List<String> fields)
    {
        SortOrder.Builder order = SortOrder.builderFor(schema);
        for (String field : fields) {
            Matcher nulls = NULLS.matcher(field.strip());
            Matcher direction = DIRECTION.matcher(nulls.replaceFirst("").strip());
            Term term = Term.parse(schema, direction.replaceFirst(""));
            boolean ascending = !direction.find(0) || direction.group(1).equalsIgnoreCase("ASC");
            boolean nullsFirst = nulls.find(0) ? nulls.group(1).equalsIgnoreCase("FIRST") : ascending;
            order.sortBy(
                    Expressions.transform(schema.findColumnName(term.sourceId()), Transforms.fromString(term.transform())),
                    ascending ? SortDirection.ASC : SortDirection.DESC,
                    nullsFirst ? NullOrder.NULLS_FIRST : NullOrder.NULLS_LAST);
        }
        return order.build();
    }

    public static List<String> toSql(SortOrder order, Schema schema)
    {
        return order.fields().stream()
                .takeWhile(field -> schema.findField(field.sourceId()) != null)
                .map(field -> "%s %s %s".formatted(new Term(field.sourceId(), field.transform().toString()).toSql(schema), field.direction(), field.nullOrder()))
                .toList();
    }
}
