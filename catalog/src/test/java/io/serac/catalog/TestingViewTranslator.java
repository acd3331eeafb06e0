package io.serac.catalog;

import io.trino.spi.connector.ConnectorViewDefinition;
import io.trino.spi.connector.SchemaTableName;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.view.SQLViewRepresentation;
import org.apache.iceberg.view.ViewMetadata;
import org.apache.iceberg.view.ViewVersion;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

import static io.trino.spi.type.BigintType.BIGINT;

/// Knows views of one `bigint` column.
final class TestingViewTranslator
        implements ViewTranslator
{
    @Override
    public ViewDefinition toIceberg(ConnectorViewDefinition view)
    {
        Schema schema = new Schema(Types.NestedField.optional(1, view.getColumns().getFirst().getName(), Types.LongType.get()));
        Map<String, String> properties = new HashMap<>();
        view.getComment().ifPresent(comment -> properties.put("comment", comment));
        view.getOwner().ifPresent(owner -> properties.put("owner", owner));
        return new ViewDefinition(schema, view.getOriginalSql(), view.getCatalog(), view.getSchema(), Optional.empty(), properties);
    }

    @Override
    public ConnectorViewDefinition toTrino(SchemaTableName name, ViewMetadata view)
    {
        ViewVersion version = view.currentVersion();
        return new ConnectorViewDefinition(
                ((SQLViewRepresentation) version.representations().getFirst()).sql(),
                Optional.ofNullable(version.defaultCatalog()),
                Arrays.stream(version.defaultNamespace().levels()).findFirst(),
                List.of(new ConnectorViewDefinition.ViewColumn(view.schema().columns().getFirst().name(), BIGINT.getTypeId(), Optional.empty())),
                Optional.ofNullable(view.properties().get("comment")),
                Optional.ofNullable(view.properties().get("owner")),
                !view.properties().containsKey("owner"),
                List.of());
    }
}
