package io.serac.plugin.ddl.column;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import org.apache.iceberg.Schema;
import org.apache.iceberg.mapping.MappedField;
import org.apache.iceberg.mapping.MappedFields;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/// Keeps the mapping by which files without field ids are read in step with the schema.
///
/// A name stays with the field that first had it, because the files do not change. Iceberg would hand it to the newest field
/// of that name, so that two columns that swap names swap values, and a dropped column's values come back.
public final class NameMappings
{
    private NameMappings() {}

    /// Adds the schema's names that the mapping, in JSON, does not have yet.
    public static String extend(String mapping, Schema schema)
    {
        return NameMappingParser.toJson(NameMapping.of(extend(NameMappingParser.fromJson(mapping).asMappedFields().fields(), schema.columns())));
    }

    private static List<MappedField> extend(List<MappedField> mapped, List<NestedField> fields)
    {
        Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        mapped.forEach(entry -> taken.addAll(entry.names()));
        Map<Integer, NestedField> unmapped = new LinkedHashMap<>(Maps.uniqueIndex(fields, NestedField::fieldId));
        List<MappedField> result = new ArrayList<>();
        for (MappedField entry : mapped) {
            NestedField field = unmapped.remove(entry.id());
            result.add(field == null ? entry : entry(field, entry.names(), entry.nestedMapping(), taken));
        }
        unmapped.values().stream().filter(field -> !taken.contains(field.name())).forEach(field -> result.add(entry(field, Set.of(), null, taken)));
        return result;
    }

    private static MappedField entry(NestedField field, Set<String> names, @Nullable MappedFields nested, Set<String> taken)
    {
        List<MappedField> children = extend(nested == null ? List.of() : nested.fields(), SchemaEdit.children(field));
        return MappedField.of(field.fieldId(), taken.add(field.name()) ? Sets.union(names, Set.of(field.name())) : names, children.isEmpty() ? null : MappedFields.of(children));
    }
}
