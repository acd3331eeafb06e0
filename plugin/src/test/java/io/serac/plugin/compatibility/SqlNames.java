package io.serac.plugin.compatibility;

import com.google.inject.Key;
import io.trino.connector.CatalogHandle;
import io.trino.connector.ConnectorServicesProvider;
import io.trino.spi.connector.Connector;
import io.trino.spi.function.table.ScalarArgumentSpecification;
import io.trino.spi.session.PropertyMetadata;
import io.trino.testing.QueryRunner;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

import static io.serac.plugin.TestingLake.lake;

/// What a catalog lets SQL name, a line for each property, argument and column.
public final class SqlNames
{
    private SqlNames() {}

    public static List<String> of(String catalog)
    {
        QueryRunner runner = lake().runner();
        CatalogHandle handle = runner.inTransaction(session -> runner.getPlannerContext().getMetadata().getCatalogHandle(session, catalog).orElseThrow());
        Connector connector = runner.getCoordinator().getInstance(Key.get(ConnectorServicesProvider.class)).getConnectorServices(handle).getConnector();
        List<String> names = new ArrayList<>();
        Map.of(
                "session", connector.getSessionProperties(),
                "schema", connector.getSchemaProperties(),
                "table", connector.getTableProperties(),
                "column", connector.getColumnProperties(),
                "view", connector.getViewProperties(),
                "materialized view", connector.getMaterializedViewProperties(),
                "analyze", connector.getAnalyzeProperties()).forEach((kind, properties) -> addProperties(names, kind, properties));
        connector.getTableProcedures().forEach(procedure -> addProperties(names, "execute " + procedure.getName(), procedure.getProperties()));
        connector.getProcedures().forEach(procedure -> names.add("call %s.%s%s".formatted(procedure.getSchema(), procedure.getName(), procedure.getArguments().stream()
                .map(argument -> "%s %s %s".formatted(argument.getName(), argument.getType(), argument.isRequired()))
                .toList())));
        connector.getTableFunctions().forEach(function -> names.add("function %s.%s%s".formatted(function.getSchema(), function.getName(), function.getArguments().stream()
                .map(argument -> argument.getName() + " " + ((ScalarArgumentSpecification) argument).getType())
                .toList())));
        connector.getSystemTables().forEach(table -> table.getTableMetadata().getColumns().forEach(column ->
                names.add("%s %s %s".formatted(table.getTableMetadata().getTable(), column.getName(), column.getType()))));
        lake().rows("SHOW FUNCTIONS FROM %s.system".formatted(catalog)).forEach(function -> names.add("function " + function.subList(0, 4)));
        return names;
    }

    private static void addProperties(List<String> names, String kind, List<PropertyMetadata<?>> properties)
    {
        names.add(kind);
        properties.forEach(property -> names.add("%s %s %s".formatted(kind, property.getName(), property.getSqlType())));
    }
}
