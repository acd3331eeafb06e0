package io.serac.plugin.read;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.MapMaker;
import io.serac.reader.FileField;
import io.trino.spi.TrinoException;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

import static io.serac.common.SeracErrorCode.ICEBERG_BAD_DATA;
import static java.util.Locale.ENGLISH;

/// Finds a table's fields in a struct of a file: by id, or by name where the file's field has no id.
final class FieldMatcher
{
    private record Children(Map<Integer, FileField> byId, ListMultimap<String, FileField> unnumberedByLowerCaseName) {}

    private final TableSchema schema;
    // Keyed by identity, as files with equal schemas share one instance
    private final Map<FileField.Struct, Children> children = new MapMaker().weakKeys().makeMap();

    FieldMatcher(TableSchema schema)
    {
        this.schema = schema;
    }

    TableSchema schema()
    {
        return schema;
    }

    @Nullable FileField find(FileField.Struct struct, NestedField field, String filePath)
    {
        Children candidates = children.computeIfAbsent(struct, FieldMatcher::index);
        FileField byId = candidates.byId().get(field.fieldId());
        if (byId != null || candidates.unnumberedByLowerCaseName().isEmpty()) {
            return byId;
        }
        Collection<String> names = schema.namesInFiles(field);
        List<FileField> similar = names.stream().flatMap(name -> candidates.unnumberedByLowerCaseName().get(name.toLowerCase(ENGLISH)).stream()).distinct().toList();
        List<FileField> exact = similar.stream().filter(candidate -> names.contains(candidate.name())).toList();
        if (exact.isEmpty() && similar.size() > 1) {
            throw new TrinoException(ICEBERG_BAD_DATA, "File %s has columns %s, and no telling which is '%s'".formatted(filePath, similar.stream().map(FileField::path).toList(), field.name()));
        }
        return Iterables.getFirst(exact.isEmpty() ? similar : exact, null);
    }

    private static Children index(FileField.Struct struct)
    {
        Children index = new Children(new HashMap<>(), ArrayListMultimap.create());
        for (FileField child : struct.fields()) {
            child.id().ifPresentOrElse(id -> index.byId().putIfAbsent(id, child), () -> index.unnumberedByLowerCaseName().put(child.name().toLowerCase(ENGLISH), child));
        }
        return index;
    }
}
