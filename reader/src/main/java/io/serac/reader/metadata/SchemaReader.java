package io.serac.reader.metadata;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.airlift.slice.Slice;
import io.serac.reader.FileField;
import io.serac.reader.FileField.Levels;
import io.serac.reader.PhysicalType;
import org.apache.parquet.format.FieldRepetitionType;

import java.util.List;
import java.util.OptionalInt;

import static io.serac.format.ParquetLimits.MAX_FOOTER_BYTES;
import static io.serac.reader.io.DataException.checkLimit;
import static java.util.Objects.requireNonNullElse;

/// Turns a file's schema into its logical form, by the format's rules for backward compatibility.
final class SchemaReader
{
    // By their Thrift bytes, so that a known schema is not even parsed. An entry lasts while a footer or a caller holds the schema.
    private static final Cache<Slice, FileField.Struct> SCHEMAS = CacheBuilder.newBuilder().weakValues().build();

    private int nextColumn;

    private SchemaReader() {}

    static FileField.Struct read(ThriftReader in)
    {
        int start = in.position();
        in.skip();
        Slice bytes = in.bytesFrom(start);
        FileField.Struct known = SCHEMAS.getIfPresent(bytes);
        if (known != null) {
            return known;
        }
        SchemaElement root = SchemaElement.readTree(in.fork(start));
        // Each row group spells out the paths, so in a real file they are shorter than the footer
        checkLimit(pathsLength(root, 0), MAX_FOOTER_BYTES, "the length of all the fields' names");
        // Writers name the root as they please
        FileField.Struct schema = new FileField.Struct("", OptionalInt.empty(), "", new Levels(0, 0, 0), new SchemaReader().fields(root, "", new Levels(0, 0, 0)));
        return requireNonNullElse(SCHEMAS.asMap().putIfAbsent(bytes.copy(), schema), schema);
    }

    /// Of the dotted names of all the fields below a group.
    private static long pathsLength(SchemaElement group, long groupPathLength)
    {
        long total = 0;
        for (SchemaElement child : group.children) {
            long length = groupPathLength + 1 + child.name.length();
            total += length + pathsLength(child, length);
        }
        return total;
    }

    private List<FileField> fields(SchemaElement group, String path, Levels levels)
    {
        return group.children.stream().map(child -> field(child, path, levels)).toList();
    }

    private FileField field(SchemaElement element, String parentPath, Levels parent)
    {
        String path = parentPath.isEmpty() ? element.name : parentPath + "." + element.name;
        if (element.isRepeated()) {
            // Outside a list or a map, a repeated field is a required list of required elements
            return new FileField.ListOf(element.name, element.id, path, parent, content(element, OptionalInt.empty(), path, inside(parent)));
        }
        int definition = parent.definition() + (element.repetition == FieldRepetitionType.OPTIONAL ? 1 : 0);
        return content(element, element.id, path, new Levels(definition, parent.slot(), parent.repetition()));
    }

    /// The element without its own repetition, which the levels already count.
    private FileField content(SchemaElement element, OptionalInt id, String path, Levels levels)
    {
        if (element.physicalType != null) {
            int length = element.physicalType == PhysicalType.FIXED_LEN_BYTE_ARRAY ? element.length : 0;
            return new FileField.Primitive(element.name, id, path, levels, element.physicalType, length, element.logicalType, nextColumn++);
        }
        if ((element.list || element.map) && element.children.size() == 1 && element.children.getFirst().isRepeated()) {
            SchemaElement repeated = element.children.getFirst();
            Levels entry = inside(levels);
            if (element.map && repeated.children.size() == 2) {
                return new FileField.MapOf(element.name, id, path, levels, field(repeated.children.getFirst(), path, entry), field(repeated.children.getLast(), path, entry));
            }
            // A map without values is a list of its keys
            FileField item = isElement(repeated, element.name)
                    ? content(repeated, repeated.id, path + "." + repeated.name, entry)
                    : field(repeated.children.getFirst(), path, entry);
            return new FileField.ListOf(element.name, id, path, levels, item);
        }
        return new FileField.Struct(element.name, id, path, levels, fields(element, path, levels));
    }

    /// Whether a list has the legacy shape of two levels, in which the repeated field is the element and not a wrapper around it.
    private static boolean isElement(SchemaElement repeated, String listName)
    {
        return repeated.children.size() != 1
                || repeated.children.getFirst().isRepeated()
                || repeated.name.equals("array")
                || repeated.name.equals(listName + "_tuple");
    }

    private static Levels inside(Levels list)
    {
        return new Levels(list.definition() + 1, list.definition() + 1, list.repetition() + 1);
    }
}
