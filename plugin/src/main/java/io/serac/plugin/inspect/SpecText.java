package io.serac.plugin.inspect;

import org.apache.iceberg.SortOrder;

import java.util.List;

/// Partition specs and sort orders as table properties spell them.
final class SpecText
{
    private SpecText() {}

    static List<String> sortOrder(SortOrder order)
    {
        return order.fields().stream()
                .map(field -> "%s %s %s".formatted(term(field.transform().toString(), order.schema().findColumnName(field.sourceId())), field.direction(), field.nullOrder()))
                .toList();
    }

    static String term(String transform, String column)
    {
        String name = column.matches("[a-z_][a-z0-9_]*") ? column : '"' + column.replace("\"", "\"\"") + '"';
        if (transform.equals("identity")) {
            return name;
        }
        return transform.endsWith("]") ? transform.replace("]", ")").replace("[", "(" + name + ", ") : transform + "(" + name + ")";
    }
}
