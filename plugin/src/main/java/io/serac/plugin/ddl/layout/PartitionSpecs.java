package io.serac.plugin.ddl.layout;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.serac.plugin.ddl.column.Fields;
import io.trino.spi.TrinoException;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;

import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

import static io.trino.spi.StandardErrorCode.INVALID_TABLE_PROPERTY;
import static java.util.Locale.ENGLISH;

/// Builds partition specs from lists of terms.
///
/// Iceberg's builders will not do: they cannot reorder fields, and refuse `day(c), hour(c)` in one step although evolution leads there.
public final class PartitionSpecs
{
    private static final int FIRST_FIELD_ID = 1000;

    private final Schema schema;
    private final List<PartitionField> history;
    private final Set<String> names = new HashSet<>();
    private final ObjectNode json = JsonNodeFactory.instance.objectNode().put("spec-id", 0);
    private final ArrayNode fields = json.putArray("fields");
    private int lastId;

    private PartitionSpecs(Schema schema, List<PartitionField> history, int lastId)
    {
        this.schema = schema;
        this.history = history;
        this.lastId = lastId;
        history.forEach(field -> names.add(field.name().toLowerCase(ENGLISH)));
    }

    public static List<Term> parse(Schema schema, List<String> texts)
    {
        return texts.stream().map(text -> Term.parse(schema, text)).toList();
    }

    public static PartitionSpec create(Schema schema, List<Term> terms)
    {
        return new PartitionSpecs(schema, List.of(), FIRST_FIELD_ID - 1).build(distinct(schema, terms));
    }

    /// Makes `terms` the table's partitioning. A field that the table has had before keeps its id and name; no other takes them.
    public static TableMetadata evolve(TableMetadata table, List<Term> terms)
    {
        Set<Term> wanted = distinct(table.schema(), terms);
        List<PartitionField> current = table.spec().fields();
        if (table.formatVersion() > 1) {
            List<PartitionField> history = Stream.concat(current.stream(), table.specs().reversed().stream().flatMap(spec -> spec.fields().stream()))
                    .filter(field -> !isPlaceholder(table, field))
                    .toList();
            return table.updatePartitionSpec(new PartitionSpecs(table.schema(), history, table.lastAssignedPartitionId()).build(wanted));
        }
        // In version 1 a field's position is its id, so a dropped field leaves a void one in its place
        PartitionSpecs spec = new PartitionSpecs(table.schema(), List.of(), FIRST_FIELD_ID - 1 + current.size());
        for (PartitionField field : current) {
            Term term = Term.of(field);
            boolean kept = wanted.remove(term);
            // The placeholder gives up a column's name, which a later column or identity field may need
            String name = !kept && term.transform().equals(Term.IDENTITY) ? field.name() + "_" + field.fieldId() : field.name();
            spec.add(field.fieldId(), name, kept ? term : new Term(field.sourceId(), Term.VOID));
        }
        return table.updatePartitionSpec(spec.build(wanted));
    }

    /// The current fields, without the placeholders of dropped ones.
    public static List<Term> terms(TableMetadata table)
    {
        return table.spec().fields().stream().filter(field -> !isPlaceholder(table, field)).map(Term::of).toList();
    }

    public static List<String> toSql(TableMetadata table, Schema schema)
    {
        return terms(table).stream().filter(term -> schema.findField(term.sourceId()) != null).map(term -> term.toSql(schema)).toList();
    }

    private static boolean isPlaceholder(TableMetadata table, PartitionField field)
    {
        return field.transform().isVoid() && (table.schema().findField(field.sourceId()) == null || table.specs().stream()
                .flatMap(spec -> spec.fields().stream())
                .anyMatch(other -> other.fieldId() == field.fieldId() && !other.transform().isVoid()));
    }

    private static Set<Term> distinct(Schema schema, List<Term> terms)
    {
        Set<Term> distinct = new LinkedHashSet<>();
        for (Term term : terms) {
            if (!distinct.add(term)) {
                throw new TrinoException(INVALID_TABLE_PROPERTY, "Duplicate partition field '%s'".formatted(term.toSql(schema)));
            }
        }
        return distinct;
    }

    private PartitionSpec build(Set<Term> terms)
    {
        for (Term term : terms) {
            history.stream().filter(field -> Term.of(field).equals(term)).findFirst().ifPresentOrElse(
                    field -> add(field.fieldId(), field.name(), term),
                    () -> add(++lastId, newName(term), term));
        }
        return PartitionSpecParser.fromJson(schema, json);
    }

    private void add(int id, String name, Term term)
    {
        names.add(name.toLowerCase(ENGLISH));
        fields.addObject().put("name", name).put("transform", term.transform()).put("source-id", term.sourceId()).put("field-id", id);
    }

    private String newName(Term term)
    {
        String column = schema.findColumnName(term.sourceId());
        String base = column + switch (term.function()) {
            case Term.IDENTITY -> "";
            case Term.VOID -> "_null";
            case "truncate" -> "_trunc";
            default -> "_" + term.function();
        };
        String name = base;
        for (int suffix = 2; names.contains(name.toLowerCase(ENGLISH)) || (!name.equals(column) && Fields.find(schema, name).isPresent()); suffix++) {
            name = base + "_" + suffix;
        }
        return name;
    }
}
