package io.serac.writer;

import com.google.common.collect.ImmutableList;
import io.trino.spi.TrinoException;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.MapType;
import io.trino.spi.type.RowType;
import io.trino.spi.type.VariantType;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.ListType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;

import java.util.ArrayList;
import java.util.List;

import static io.serac.common.SeracErrorCode.ICEBERG_LIMIT_EXCEEDED;
import static io.serac.format.ParquetLimits.MAX_DEPTH;
import static io.serac.format.ParquetLimits.MAX_FIELDS;
import static io.trino.spi.type.VarbinaryType.VARBINARY;
import static io.trino.spi.type.VariantType.VARIANT;

/// A field at its place in the Parquet schema.
///
/// @param name the dotted name that errors use
/// @param path the names in the file, from the column down to this field
/// @param definitionLevel that of an entry in which this field is not null
/// @param repetitionLevel the number of arrays and maps above this field
record SchemaNode(WriteField field, String name, List<String> path, int definitionLevel, int repetitionLevel, List<SchemaNode> children)
{
    private static final String LIST = "list";
    private static final String KEY_VALUE = "key_value";
    // A negative id is left out of the file
    private static final List<WriteField> VARIANT_PARTS = List.of(WriteField.primitive("metadata", -1, true, VARBINARY), WriteField.primitive("value", -2, true, VARBINARY));
    private static final byte VARIANT_VERSION = 1;

    static SchemaNode column(WriteField field)
    {
        return create(field, field.name(), List.of(field.name()), 0, 0);
    }

    /// The footer's depth-first listing of a schema.
    static List<SchemaElement> toElements(List<SchemaNode> columns)
    {
        List<SchemaElement> elements = new ArrayList<>();
        elements.add(new SchemaElement("table").setNum_children(columns.size()));
        columns.forEach(column -> column.addElements(elements));
        if (elements.size() > MAX_FIELDS) {
            throw new TrinoException(ICEBERG_LIMIT_EXCEEDED, "A Parquet file would have %s fields, and the limit is %s".formatted(elements.size(), MAX_FIELDS));
        }
        return elements;
    }

    private static SchemaNode create(WriteField field, String name, List<String> path, int parentDefinitionLevel, int repetitionLevel)
    {
        if (path.size() > MAX_DEPTH) {
            throw new TrinoException(ICEBERG_LIMIT_EXCEEDED, "Column %s is nested more than %s levels deep, counting two for an array or map".formatted(path.getFirst(), MAX_DEPTH));
        }
        int definitionLevel = parentDefinitionLevel + (field.required() ? 0 : 1);
        int repeated = field.type() instanceof ArrayType || field.type() instanceof MapType ? 1 : 0;
        List<SchemaNode> children = new ArrayList<>();
        for (WriteField child : field.type().equals(VARIANT) ? VARIANT_PARTS : field.children()) {
            List<String> steps = switch (field.type()) {
                case ArrayType _ -> List.of(LIST, "element");
                case MapType _ -> List.of(KEY_VALUE, children.isEmpty() ? "key" : "value");
                default -> List.of(child.name());
            };
            List<String> childPath = ImmutableList.<String>builder().addAll(path).addAll(steps).build();
            children.add(create(child, name + "." + steps.getLast(), childPath, definitionLevel + repeated, repetitionLevel + repeated));
        }
        return new SchemaNode(field, name, path, definitionLevel, repetitionLevel, List.copyOf(children));
    }

    private void addElements(List<SchemaElement> elements)
    {
        SchemaElement element = new SchemaElement(path.getLast())
                .setRepetition_type(field.required() ? FieldRepetitionType.REQUIRED : FieldRepetitionType.OPTIONAL);
        if (field.id() >= 0) {
            element.setField_id(field.id());
        }
        elements.add(element);
        switch (field.type()) {
            case RowType _ -> element.setNum_children(children.size());
            case VariantType _ -> element.setNum_children(children.size()).setLogicalType(LogicalType.VARIANT(new org.apache.parquet.format.VariantType().setSpecification_version(VARIANT_VERSION)));
            case ArrayType _ -> {
                element.setNum_children(1).setConverted_type(ConvertedType.LIST).setLogicalType(LogicalType.LIST(new ListType()));
                elements.add(repeatedGroup(LIST));
            }
            case MapType _ -> {
                element.setNum_children(1).setConverted_type(ConvertedType.MAP).setLogicalType(LogicalType.MAP(new org.apache.parquet.format.MapType()));
                elements.add(repeatedGroup(KEY_VALUE));
            }
            default -> LeafLayout.of(this).describe(element);
        }
        children.forEach(child -> child.addElements(elements));
    }

    private SchemaElement repeatedGroup(String groupName)
    {
        return new SchemaElement(groupName).setRepetition_type(FieldRepetitionType.REPEATED).setNum_children(children.size());
    }
}
