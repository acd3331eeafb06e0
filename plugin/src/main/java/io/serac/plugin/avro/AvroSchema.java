package io.serac.plugin.avro;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Streams;
import io.serac.plugin.batch.FileFields;
import io.serac.plugin.batch.FileFields.Shape;
import io.serac.reader.FileField;
import io.serac.reader.Projection;
import io.serac.reader.io.DataException;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

import static io.serac.reader.io.DataException.checkLimit;
import static java.util.Objects.requireNonNull;
import static org.apache.iceberg.avro.AvroSchemaUtil.FIELD_ID_PROP;

/// The fields of an Avro file, each with the description by which a table's columns find it. It is immutable.
final class AvroSchema
{
    private static final int MAX_NODES = 500_000;
    private static final int MAX_DEPTH = 200;
    // A table's files share a few schemas, and parsing one takes longer than reading a small file
    private static final Cache<String, AvroSchema> PARSED = CacheBuilder.newBuilder()
            .maximumWeight(1 << 20)
            .<String, AvroSchema>weigher((json, schema) -> json.length() + 50 * schema.nodeCount)
            .build();

    private final Map<FileField, AvroNode> nodes = new IdentityHashMap<>();
    private final AvroNode record;
    private final FileField.Struct root;
    private int nodeCount;

    private AvroSchema(Schema schema)
    {
        DataException.checkData(schema.getType() == Schema.Type.RECORD, "its rows are not records");
        record = node(schema, 0);
        root = (FileField.Struct) describe(record, "", OptionalInt.empty(), "");
    }

    static AvroSchema parse(String json)
    {
        AvroSchema schema = PARSED.getIfPresent(json);
        if (schema == null) {
            schema = new AvroSchema(new Schema.Parser(NameValidator.NO_VALIDATION).setValidateDefaults(false).parse(json));
            PARSED.put(json, schema);
        }
        return schema;
    }

    FileField.Struct root()
    {
        return root;
    }

    AvroNode record()
    {
        return record;
    }

    AvroNode node(Projection stored)
    {
        return requireNonNull(nodes.get(FileFields.storedIn(stored)));
    }

    /// A map whose keys are not strings is an array of records, each with a key and a value.
    static List<AvroNode> keyAndValue(AvroNode map)
    {
        return map.schema().getType() == Schema.Type.MAP ? map.children() : map.children().getFirst().children();
    }

    private AvroNode node(Schema schema, int depth)
    {
        checkLimit(depth, MAX_DEPTH, "the depth of the schema");
        checkLimit(++nodeCount, MAX_NODES, "the number of types in the schema");
        List<Schema> children = switch (schema.getType()) {
            case RECORD -> schema.getFields().stream().map(Schema.Field::schema).toList();
            case UNION -> schema.getTypes();
            case ARRAY -> List.of(schema.getElementType());
            case MAP -> List.of(Schema.create(Schema.Type.STRING), schema.getValueType());
            default -> List.of();
        };
        List<AvroNode> nodes = new ArrayList<>();
        for (Schema child : children) {
            nodes.add(node(child, depth + 1));
        }
        return new AvroNode(schema, nodes);
    }

    private FileField describe(AvroNode node, String name, OptionalInt id, String path)
    {
        AvroNode value = node.required();
        Schema schema = value.schema();
        Shape shape = switch (schema.getType()) {
            case RECORD -> Shape.STRUCT;
            case MAP -> Shape.MAP;
            case ARRAY -> holdsEntries(schema) ? Shape.MAP : Shape.LIST;
            default -> Shape.PRIMITIVE;
        };
        List<FileField> children = switch (shape) {
            case PRIMITIVE -> List.of();
            case STRUCT -> Streams.zip(schema.getFields().stream(), value.children().stream(), (field, child) -> describe(
                            child,
                            field.name(),
                            field.getObjectProp(FIELD_ID_PROP) instanceof Number number ? OptionalInt.of(number.intValue()) : OptionalInt.empty(),
                            FileFields.path(path, field.name())))
                    .toList();
            case LIST -> List.of(describeItem(value.children().getFirst(), "element", path));
            case MAP -> List.of(describeItem(keyAndValue(value).getFirst(), "key", path), describeItem(keyAndValue(value).getLast(), "value", path));
        };
        FileField field = FileFields.describe(shape, name, id, path, nodes.size(), children);
        nodes.put(field, node);
        return field;
    }

    private FileField describeItem(AvroNode node, String name, String parentPath)
    {
        return describe(node, name, OptionalInt.empty(), FileFields.path(parentPath, name));
    }

    private static boolean holdsEntries(Schema array)
    {
        Schema entry = array.getElementType();
        return "map".equals(array.getProp("logicalType")) && entry.getType() == Schema.Type.RECORD && entry.getFields().size() == 2;
    }
}
