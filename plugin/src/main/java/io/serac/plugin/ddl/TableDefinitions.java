package io.serac.plugin.ddl;

import com.google.common.collect.Maps;
import com.google.inject.Inject;
import io.serac.catalog.SeracCatalog;
import io.serac.catalog.TableDefinition;
import io.serac.plugin.commit.Commits;
import io.serac.plugin.ddl.column.ColumnTypes;
import io.serac.plugin.ddl.column.Fields;
import io.serac.plugin.ddl.layout.PartitionSpecs;
import io.serac.plugin.ddl.layout.SortOrders;
import io.serac.plugin.ddl.property.ColumnProperties;
import io.serac.plugin.ddl.property.SqlProperties.Inherited;
import io.serac.plugin.ddl.property.StoredProperties;
import io.serac.plugin.table.TableVersion;
import io.serac.plugin.table.Tables;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableMetadata;
import io.trino.spi.type.Type;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.Transaction;

import java.util.List;
import java.util.Map;
import java.util.Optional;

import static io.serac.plugin.ddl.property.SqlProperties.FORMAT_VERSION;
import static io.serac.plugin.ddl.property.SqlProperties.IDENTIFIER_FIELDS;
import static io.serac.plugin.ddl.property.SqlProperties.LOCATION;
import static io.serac.plugin.ddl.property.SqlProperties.PARTITIONING;
import static io.serac.plugin.ddl.property.SqlProperties.SORTED_BY;
import static io.serac.plugin.ddl.property.SqlProperties.strings;
import static io.trino.spi.StandardErrorCode.INVALID_TABLE_PROPERTY;

/// Translates between a table's definition in SQL and in Iceberg.
public record TableDefinitions(SeracCatalog catalog, StoredProperties properties, Tables tables)
{
    @Inject
    public TableDefinitions {}

    /// The type that a column declared as `type` gets, if that is another.
    public Optional<Type> supportedType(Map<String, Object> tableProperties, Type type)
    {
        return Optional.of(ColumnTypes.widen(type, properties.formatVersion(tableProperties), tables.typeManager().getTypeOperators()))
                .filter(widened -> !widened.equals(type));
    }

    /// Touches no catalog. A replacement gets other field ids than these.
    public TableDefinition define(ConnectorSession session, ConnectorTableMetadata table)
    {
        Map<String, Object> given = table.getProperties();
        return Refusals.coded(INVALID_TABLE_PROPERTY, "create table " + table.getTable(), () -> {
            Schema schema = Fields.withIdentifiers(ColumnTypes.schema(table.getColumns(), session.getTimeZoneKey().getZoneId()), strings(given.get(IDENTIFIER_FIELDS)));
            int formatVersion = properties.formatVersion(given);
            Refusals.checkSchema(schema, formatVersion);
            schema.columns().forEach(column -> Refusals.checkDefault(column.name(), column.writeDefault() != null, formatVersion));
            Map<String, String> stored = properties.create(schema, given);
            table.getComment().ifPresent(comment -> stored.put(StoredProperties.COMMENT, comment));
            return new TableDefinition(
                    schema,
                    PartitionSpecs.create(schema, PartitionSpecs.parse(schema, strings(given.get(PARTITIONING)))),
                    SortOrders.parse(schema, strings(given.get(SORTED_BY))),
                    given.get(LOCATION) instanceof String location ? Optional.of(location) : Optional.empty(),
                    stored);
        });
    }

    /// Begins to create or replace a table. Nothing is visible before [Commits#commitStaged].
    public Transaction stage(ConnectorSession session, ConnectorTableMetadata table, boolean replace)
    {
        TableDefinition definition = define(session, table);
        if (!replace) {
            return catalog.createTable(session, table.getTable(), definition);
        }
        Transaction transaction = catalog.createOrReplaceTable(session, table.getTable(), definition);
        // Iceberg keeps all the old properties, also those that the new definition contradicts by leaving them out
        Commits.edit(transaction, staged -> staged.replaceProperties(Maps.filterKeys(staged.properties(), key ->
                definition.properties().containsKey(key) || (!StoredProperties.belongsToDefinition(key) && ColumnProperties.applies(staged.schema(), key)))));
        return transaction;
    }

    /// The definition that would recreate the table.
    public ConnectorTableMetadata describe(TableMetadata table, TableVersion version)
    {
        Schema schema = version.schema();
        Map<String, Object> sql = properties.toSql(table.properties(), schema);
        sql.put(FORMAT_VERSION, table.formatVersion());
        sql.put(LOCATION, new Inherited(version.storage().location()));
        sql.put(PARTITIONING, PartitionSpecs.toSql(table, schema));
        sql.put(SORTED_BY, SortOrders.toSql(table.sortOrder(), schema));
        sql.put(IDENTIFIER_FIELDS, schema.identifierFieldIds().stream().sorted().map(schema::findColumnName).toList());
        sql.values().removeIf(List.of()::equals);
        return new ConnectorTableMetadata(version.name(), tables.columnMetadata(version), sql, StoredProperties.comment(table));
    }
}
