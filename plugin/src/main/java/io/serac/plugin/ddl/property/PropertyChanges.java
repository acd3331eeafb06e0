package io.serac.plugin.ddl.property;

import com.google.inject.Inject;
import io.serac.catalog.CatalogTable;
import io.serac.plugin.commit.Commits;
import io.serac.plugin.ddl.Refusals;
import io.serac.plugin.ddl.column.Fields;
import io.serac.plugin.ddl.layout.PartitionSpecs;
import io.serac.plugin.ddl.layout.SortOrders;
import io.trino.spi.TrinoException;
import org.apache.iceberg.Schema;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

import static io.serac.plugin.ddl.property.SqlProperties.IDENTIFIER_FIELDS;
import static io.serac.plugin.ddl.property.SqlProperties.LOCATION;
import static io.serac.plugin.ddl.property.SqlProperties.PARTITIONING;
import static io.serac.plugin.ddl.property.SqlProperties.SORTED_BY;
import static io.trino.spi.StandardErrorCode.INVALID_TABLE_PROPERTY;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;

/// `SET PROPERTIES` and `COMMENT ON TABLE`. All of a statement's changes are one commit.
public record PropertyChanges(Commits commits, StoredProperties properties)
{
    @Inject
    public PropertyChanges {}

    public void set(CatalogTable table, Map<String, Optional<Object>> changes)
    {
        if (changes.containsKey(LOCATION)) {
            throw new TrinoException(NOT_SUPPORTED, "The following properties cannot be updated: " + LOCATION);
        }
        commits.commit(table, transaction -> Refusals.run(INVALID_TABLE_PROPERTY, "set properties of table " + table.name(), () -> {
            Schema schema = transaction.table().schema();
            Commits.edit(transaction, current -> current.replaceProperties(properties.update(current.properties(), schema, changes)));
            list(changes, PARTITIONING).ifPresent(fields -> Commits.edit(transaction, current -> PartitionSpecs.evolve(current, PartitionSpecs.parse(schema, fields))));
            list(changes, SORTED_BY).ifPresent(fields -> Commits.edit(transaction, current -> current.replaceSortOrder(SortOrders.parse(schema, fields))));
            list(changes, IDENTIFIER_FIELDS).ifPresent(names -> Commits.edit(transaction, current -> current.updateSchema(Fields.withIdentifiers(schema, names))));
        }));
    }

    public void setComment(CatalogTable table, Optional<String> comment)
    {
        commits.commit(table, transaction -> Commits.edit(transaction, current -> {
            Map<String, String> stored = new HashMap<>(current.properties());
            stored.compute(StoredProperties.COMMENT, (_, _) -> comment.orElse(null));
            return current.replaceProperties(stored);
        }));
    }

    private static Optional<List<String>> list(Map<String, Optional<Object>> changes, String name)
    {
        return Optional.ofNullable(changes.get(name)).map(value -> SqlProperties.strings(value.orElse(null)));
    }
}
