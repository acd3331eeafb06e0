package io.serac.plugin.ddl.column;

import com.google.inject.Inject;
import io.serac.catalog.CatalogTable;
import io.serac.planner.schema.Column;
import io.serac.plugin.commit.Commits;
import io.serac.plugin.ddl.Refusals;
import io.serac.plugin.ddl.property.ColumnProperties;
import io.serac.plugin.table.DefaultValues;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ColumnPosition;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.type.Type;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.types.Types.NestedField;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static java.util.stream.Collectors.joining;

/// Evolves a table's schema. Columns are found by id, so a change that starts over after a lost race still means the same column.
public record SchemaChanges(Commits commits)
{
    @Inject
    public SchemaChanges {}

    public void addColumn(ConnectorSession session, CatalogTable table, ColumnMetadata column, ColumnPosition position)
    {
        String name = column.getName();
        Literal<?> value = DefaultValues.parse(column, session.getTimeZoneKey().getZoneId()).orElse(null);
        if (!column.isNullable() && value == null) {
            // Only a default gives the rows of other snapshots and branches a value
            throw new TrinoException(NOT_SUPPORTED, "This connector does not support adding not null columns");
        }
        change(table, "add column '%s' to".formatted(name), edit -> {
            Refusals.checkDefault(name, value != null, edit.table().formatVersion());
            edit.checkUnused(edit.schema().columns(), name);
            edit.update().addColumn(null, name, ColumnTypes.toIceberg(name, column.getType()), column.getComment().orElse(null), value);
            if (!column.isNullable()) {
                edit.update().requireColumn(name);
            }
            switch (position) {
                case ColumnPosition.First _ -> edit.update().moveFirst(name);
                case ColumnPosition.After after -> edit.update().moveAfter(name, edit.name(edit.field(List.of(after.columnName()))));
                case ColumnPosition.Last _ -> {}
            }
        });
    }

    public void addField(CatalogTable table, List<String> parentPath, String name, Type type, boolean ignoreExisting)
    {
        change(table, "add field '%s' to".formatted(name), edit -> {
            NestedField parent = edit.field(parentPath);
            List<NestedField> siblings = SchemaEdit.children(parent);
            if (!ignoreExisting || Fields.child(siblings, name).isEmpty()) {
                edit.checkUnused(siblings, name);
                edit.update().addColumn(edit.name(parent), name, ColumnTypes.toIceberg(name, type));
            }
        });
    }

    /// @param path leads from the column to one of its fields, or is empty
    public void drop(CatalogTable table, Column column, List<String> path)
    {
        change(table, "drop column '%s' of".formatted(dotted(column, path)), edit -> {
            NestedField field = edit.field(column, path);
            edit.drop(field);
            FormerPartitions.checkCanDrop(edit.table(), table.storage().fileIo(), field);
        });
    }

    public void rename(CatalogTable table, Column column, List<String> path, String newName)
    {
        change(table, "rename column '%s' of".formatted(dotted(column, path)), edit -> edit.rename(edit.field(column, path), newName));
    }

    public void setType(CatalogTable table, Column column, List<String> path, Type type)
    {
        String name = dotted(column, path);
        change(table, "change the type of column '%s' of".formatted(name), edit -> edit.retype(edit.field(column, path), ColumnTypes.toIceberg(name, type)));
    }

    public void setComment(CatalogTable table, Column column, Optional<String> comment)
    {
        change(table, "comment on column '%s' of".formatted(column), edit -> edit.update().updateColumnDoc(edit.name(column), comment.orElse(null)));
    }

    public void dropNotNull(CatalogTable table, Column column)
    {
        change(table, "allow nulls in column '%s' of".formatted(column), edit -> edit.update().makeColumnOptional(edit.name(column)));
    }

    /// Affects later writes only.
    public void setDefault(ConnectorSession session, CatalogTable table, Column column, Optional<String> sql)
    {
        ColumnMetadata declared = ColumnMetadata.builder().setName(column.name()).setType(column.type()).setDefaultValue(sql).build();
        Literal<?> value = DefaultValues.parse(declared, session.getTimeZoneKey().getZoneId()).orElse(null);
        change(table, "change the default of column '%s' of".formatted(column), edit -> {
            Refusals.checkDefault(column.name(), value != null, edit.table().formatVersion());
            edit.update().updateColumnDefault(edit.name(column), value);
        });
    }

    /// @param after a sibling's dotted path or its own name; without it, the field goes first
    void move(CatalogTable table, String name, Optional<String> after)
    {
        change(table, "move column '%s' of".formatted(name), edit -> {
            NestedField field = Fields.require(edit.schema(), name, "table " + table.name());
            after.map(other -> Fields.child(edit.siblings(field), other).orElseGet(() -> Fields.require(edit.schema(), other, "table " + table.name()))).ifPresentOrElse(
                    sibling -> edit.update().moveAfter(edit.name(field), edit.name(sibling)),
                    () -> edit.update().moveFirst(edit.name(field)));
        });
    }

    private void change(CatalogTable table, String action, Consumer<SchemaEdit> change)
    {
        commits.commit(table, transaction -> Refusals.run(NOT_SUPPORTED, action + " table " + table.name(), () -> {
            TableMetadata before = Commits.metadata(transaction);
            SchemaEdit edit = new SchemaEdit(before, transaction.updateSchema());
            change.accept(edit);
            edit.update().commit();
            Commits.edit(transaction, after -> {
                Refusals.checkSchema(after.schema(), after.formatVersion());
                Map<String, String> properties = ColumnProperties.follow(before, after.schema());
                properties.computeIfPresent(TableProperties.DEFAULT_NAME_MAPPING, (_, mapping) -> NameMappings.extend(mapping, after.schema()));
                return after.replaceProperties(properties);
            });
        }));
    }

    private static String dotted(Column column, List<String> path)
    {
        return Stream.concat(Stream.of(column.name()), path.stream()).collect(joining("."));
    }
}
