package io.serac.plugin.view;

import com.google.common.collect.Iterables;
import com.google.common.hash.Hashing;
import com.google.inject.Inject;
import io.airlift.json.JsonCodec;
import io.serac.catalog.Materialization;
import io.serac.catalog.ViewDefinition;
import io.serac.planner.schema.IcebergTypes;
import io.serac.plugin.ddl.column.ColumnTypes;
import io.serac.plugin.ddl.property.SqlProperties;
import io.trino.spi.TrinoException;
import io.trino.spi.catalog.CatalogName;
import io.trino.spi.connector.CatalogSchemaName;
import io.trino.spi.connector.CatalogSchemaTableName;
import io.trino.spi.connector.ConnectorMaterializedViewDefinition;
import io.trino.spi.connector.ConnectorViewDefinition;
import io.trino.spi.connector.ConnectorViewDefinition.ViewColumn;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeId;
import io.trino.spi.type.TypeManager;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.view.SQLViewRepresentation;
import org.apache.iceberg.view.ViewMetadata;
import org.apache.iceberg.view.ViewVersion;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;

import static io.serac.common.SeracErrorCode.ICEBERG_INVALID_METADATA;
import static io.serac.common.SeracErrorCode.ICEBERG_UNSUPPORTED_VIEW_DIALECT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.apache.iceberg.view.ViewProperties.COMMENT;

/// Translates between Trino's view definitions and Iceberg's.
public record ViewFormat(CatalogName catalogName, TypeManager typeManager)
{
    private static final String OWNER = "trino.run-as-owner";
    private static final String DETAILS = "serac.trino-details";
    private static final JsonCodec<Details> DETAILS_CODEC = JsonCodec.jsonCodec(Details.class);

    /// What an Iceberg view has no place for: types such as `timestamp(3)` or `json`, and the function path.
    ///
    /// @param fingerprint of the version described, since other engines keep the property when they replace the view
    public record Details(String fingerprint, List<String> types, List<CatalogSchemaName> path) {}

    @Inject
    public ViewFormat {}

    ViewDefinition toIceberg(ConnectorViewDefinition view, Optional<String> location)
    {
        List<NestedField> columns = view.getColumns().stream()
                .map(column -> NestedField.optional(0, column.getName(), nearestType(column), column.getComment().orElse(null)))
                .toList();
        Schema schema = new Schema(TypeUtil.assignFreshIds(Types.StructType.of(columns), new AtomicInteger()::incrementAndGet).asStructType().fields());
        Map<String, String> properties = new HashMap<>();
        location.ifPresent(folder -> properties.put(SqlProperties.LOCATION, folder));
        view.getOwner().ifPresent(owner -> properties.put(OWNER, owner));
        view.getComment().ifPresent(comment -> properties.put(COMMENT, comment));
        List<String> types = view.getColumns().stream().map(column -> column.getType().getId()).toList();
        properties.put(DETAILS, DETAILS_CODEC.toJson(new Details(fingerprint(view.getOriginalSql(), schema), types, view.getPath())));
        return new ViewDefinition(schema, view.getOriginalSql(), view.getCatalog(), view.getSchema(), location, properties);
    }

    public ConnectorViewDefinition toTrino(SchemaTableName name, ViewMetadata view)
    {
        ViewVersion version = view.currentVersion();
        Map<String, String> queries = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        Iterables.filter(version.representations(), SQLViewRepresentation.class).forEach(query -> queries.put(query.dialect(), query.sql()));
        String sql = queries.get(ViewDefinition.DIALECT);
        if (sql == null) {
            throw new TrinoException(ICEBERG_UNSUPPORTED_VIEW_DIALECT, "Cannot read unsupported dialect '%s' for view '%s'".formatted(String.join(", ", queries.keySet()), name));
        }
        Optional<Details> details = details(name, view).filter(found -> found.fingerprint().equals(fingerprint(sql, view.schema())));
        List<ViewColumn> columns = new ArrayList<>();
        for (NestedField field : view.schema().columns()) {
            TypeId type = details.map(found -> TypeId.of(found.types().get(columns.size()))).orElseGet(() -> IcebergTypes.toTrino(field.type(), typeManager).getTypeId());
            columns.add(new ViewColumn(field.name(), type, Optional.ofNullable(field.doc())));
        }
        Optional<String> schema = Optional.of(version.defaultNamespace()).filter(namespace -> !namespace.isEmpty()).map(Object::toString);
        // A view that names no catalog means the one that holds it
        Optional<String> catalog = Optional.ofNullable(version.defaultCatalog()).or(() -> schema.map(_ -> catalogName.toString()));
        Optional<String> owner = Optional.ofNullable(view.properties().get(OWNER));
        return new ConnectorViewDefinition(sql, catalog, schema, columns, comment(view), owner, owner.isEmpty(), details.map(Details::path).orElse(List.of()));
    }

    /// @param storageTable absent for a hidden one
    public ViewDefinition toIceberg(ConnectorMaterializedViewDefinition view, Optional<SchemaTableName> storageTable)
    {
        List<ViewColumn> columns = view.getColumns().stream().map(column -> new ViewColumn(column.getName(), column.getType(), column.getComment())).toList();
        ConnectorViewDefinition query = new ConnectorViewDefinition(view.getOriginalSql(), view.getCatalog(), view.getSchema(), columns, view.getComment(), view.getOwner(), false, view.getPath());
        return new Materialization(storageTable, view.getGracePeriod(), view.getWhenStaleBehavior().orElse(ConnectorMaterializedViewDefinition.WhenStaleBehavior.INLINE))
                .addTo(toIceberg(query, Optional.empty()));
    }

    /// Empty for an ordinary view.
    public Optional<ConnectorMaterializedViewDefinition> toMaterialized(SchemaTableName name, ViewMetadata view)
    {
        return Materialization.of(view).map(materialization -> toMaterialized(name, toTrino(name, view), materialization));
    }

    /// Changes with what the view returns, but not with its name or its comments.
    public String queryFingerprint(SchemaTableName name, ViewMetadata view)
    {
        ConnectorViewDefinition query = toTrino(name, view);
        List<String> columns = query.getColumns().stream().map(column -> column.getName() + " " + column.getType().getId()).toList();
        String text = String.join("\n", query.getOriginalSql(), query.getCatalog().orElse(""), query.getSchema().orElse(""), query.getPath().toString(), columns.toString());
        return Hashing.sha256().hashString(text, UTF_8).toString();
    }

    private ConnectorMaterializedViewDefinition toMaterialized(SchemaTableName name, ConnectorViewDefinition query, Materialization materialization)
    {
        return new ConnectorMaterializedViewDefinition(
                query.getOriginalSql(),
                Optional.of(new CatalogSchemaTableName(catalogName.toString(), materialization.storageOf(name))),
                query.getCatalog(),
                query.getSchema(),
                query.getColumns().stream().map(column -> new ConnectorMaterializedViewDefinition.Column(column.getName(), column.getType(), column.getComment())).toList(),
                materialization.gracePeriod(),
                Optional.of(materialization.whenStale()),
                query.getComment(),
                query.getOwner(),
                query.getPath());
    }

    static Optional<String> comment(ViewMetadata view)
    {
        return Optional.ofNullable(view.properties().get(COMMENT));
    }

    private org.apache.iceberg.types.Type nearestType(ViewColumn column)
    {
        Type type = ColumnTypes.widen(typeManager.getType(column.getType()), 2, typeManager.getTypeOperators());
        try {
            return ColumnTypes.toIceberg(column.getName(), type);
        }
        catch (TrinoException _) {
            // Only other engines go by it
            return Types.StringType.get();
        }
    }

    private static Optional<Details> details(SchemaTableName name, ViewMetadata view)
    {
        try {
            return Optional.ofNullable(view.properties().get(DETAILS)).map(DETAILS_CODEC::fromJson);
        }
        catch (IllegalArgumentException e) {
            throw new TrinoException(ICEBERG_INVALID_METADATA, "View %s has a damaged property %s".formatted(name, DETAILS), e);
        }
    }

    private static String fingerprint(String sql, Schema schema)
    {
        String types = schema.columns().stream().map(column -> column.type().toString()).collect(joining(","));
        return Hashing.sha256().hashString(sql + "\n" + types, UTF_8).toString();
    }
}
