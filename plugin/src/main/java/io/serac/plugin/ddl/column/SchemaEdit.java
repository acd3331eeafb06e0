package io.serac.plugin.ddl.column;

import io.serac.planner.schema.Column;
import io.trino.spi.TrinoException;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;

import static com.google.common.base.Preconditions.checkArgument;
import static io.trino.spi.StandardErrorCode.COLUMN_ALREADY_EXISTS;
import static io.trino.spi.StandardErrorCode.COLUMN_NOT_FOUND;

/// A pending change to one version of a table's schema. Iceberg's update takes dotted names in the table's own letter case.
record SchemaEdit(TableMetadata table, UpdateSchema update)
{
    Schema schema()
    {
        return table.schema();
    }

    String name(NestedField field)
    {
        return schema().findColumnName(field.fieldId());
    }

    String name(Column column)
    {
        return name(field(column, List.of()));
    }

    NestedField field(Column column, List<String> path)
    {
        NestedField field = schema().findField(column.id());
        if (field == null) {
            throw notFound(column.name());
        }
        for (String step : path) {
            field = child(children(field), step);
        }
        return field;
    }

    NestedField field(List<String> path)
    {
        NestedField field = child(schema().columns(), path.getFirst());
        for (String step : path.subList(1, path.size())) {
            field = child(children(field), step);
        }
        return field;
    }

    /// Those of an array are `element`, and those of a map `key` and `value`.
    static List<NestedField> children(NestedField field)
    {
        return field.type().isNestedType() ? field.type().asNestedType().fields() : List.of();
    }

    List<NestedField> siblings(NestedField field)
    {
        Integer parent = TypeUtil.indexParents(schema().asStruct()).get(field.fieldId());
        return parent == null ? schema().columns() : children(schema().findField(parent));
    }

    void checkUnused(List<NestedField> siblings, String name)
    {
        if (Fields.child(siblings, name).isPresent()) {
            throw new TrinoException(COLUMN_ALREADY_EXISTS, "Column '%s' already exists".formatted(name));
        }
    }

    void drop(NestedField field)
    {
        checkArgument(siblings(field).size() > 1, "it is the only one");
        delete(field);
    }

    void rename(NestedField field, String newName)
    {
        checkUnused(siblings(field).stream().filter(sibling -> sibling.fieldId() != field.fieldId()).toList(), newName);
        String oldPath = name(field);
        String newPath = oldPath.substring(0, oldPath.length() - field.name().length()) + newName;
        Set<Integer> renamed = idsWithin(field);
        // Iceberg tracks identifier fields by name, and loses those in a struct
        update.renameColumn(oldPath, newName).setIdentifierFields(schema().identifierFieldIds().stream()
                .map(id -> renamed.contains(id) ? newPath + schema().findColumnName(id).substring(oldPath.length()) : schema().findColumnName(id))
                .toList());
    }

    /// Widens primitives. The fields of a struct are matched by name: those that the new type lacks are dropped, and its others added.
    void retype(NestedField field, Type type)
    {
        Type current = field.type();
        if (current.isPrimitiveType() && type.isPrimitiveType()) {
            update.updateColumn(name(field), type.asPrimitiveType());
            return;
        }
        checkArgument(current.typeId() == type.typeId(), "%s cannot become %s", current, type);
        List<NestedField> wanted = type.asNestedType().fields();
        children(field).stream().filter(child -> Fields.child(wanted, child.name()).isEmpty()).forEach(this::delete);
        for (NestedField target : wanted.reversed()) {
            Optional<NestedField> existing = Fields.child(children(field), target.name());
            existing.ifPresentOrElse(child -> retype(child, target.type()), () -> update.addColumn(name(field), target.name(), target.type()));
            if (type.isStructType()) {
                update.moveFirst(name(field) + "." + existing.orElse(target).name());
            }
        }
    }

    private void delete(NestedField field)
    {
        Set<Integer> ids = idsWithin(field);
        checkArgument(
                table.spec().fields().stream().noneMatch(partition -> ids.contains(partition.sourceId()) && !partition.transform().isVoid()),
                "the table is partitioned by '%s'; drop the partition field first",
                name(field));
        checkArgument(table.sortOrder().fields().stream().noneMatch(sort -> ids.contains(sort.sourceId())), "the table is sorted by '%s'; change sorted_by first", name(field));
        checkArgument(Collections.disjoint(ids, schema().identifierFieldIds()), "'%s' identifies rows; change identifier_fields first", name(field));
        update.deleteColumn(name(field));
    }

    private static Set<Integer> idsWithin(NestedField field)
    {
        return new Schema(field).idToName().keySet();
    }

    private static NestedField child(List<NestedField> fields, String name)
    {
        return Fields.child(fields, name).orElseThrow(() -> notFound(name));
    }

    private static TrinoException notFound(String name)
    {
        return new TrinoException(COLUMN_NOT_FOUND, "Column '%s' does not exist".formatted(name));
    }
}
