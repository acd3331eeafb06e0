package io.serac.catalog.hive;

import io.airlift.json.JsonCodec;
import io.serac.catalog.Materialization;
import io.serac.catalog.RelationKind;
import io.serac.catalog.ViewDefinition;
import io.serac.catalog.ViewTranslator;
import io.serac.catalog.backend.ObjectKind;
import io.serac.catalog.backend.ObjectName;
import io.serac.catalog.backend.StoredMetadata;
import io.trino.spi.connector.ConnectorViewDefinition;
import io.trino.spi.connector.SchemaTableName;
import org.apache.iceberg.Snapshot;
import org.jspecify.annotations.Nullable;

import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

import static java.util.Objects.requireNonNullElse;

/// What a Hive metastore or Glue holds under one name: an Iceberg table, a Trino view, materialized or not, or something foreign.
/// All are laid out as the bundled connector lays them out. A materialized view either names its storage table, or hides it
/// by having the table's metadata location among its own parameters.
public record HiveEntry(Map<String, String> parameters, Optional<String> owner, Optional<String> viewText)
{
    public static final String EXTERNAL_TABLE = "EXTERNAL_TABLE";
    public static final String VIRTUAL_VIEW = "VIRTUAL_VIEW";

    static final String METADATA_LOCATION = "metadata_location";
    /// What stands for the metadata location of a foreign table.
    static final String NO_METADATA = "";

    private static final String TABLE_TYPE = "table_type";
    private static final String COMMENT = "comment";
    private static final String VIEW_FLAG = "presto_view";
    private static final String STORAGE_SCHEMA = "storage_schema";
    private static final String STORAGE_TABLE = "storage_table";
    private static final TextForm<ConnectorViewDefinition> VIEW = new TextForm<>("Presto View", JsonCodec.jsonCodec(ConnectorViewDefinition.class));
    private static final TextForm<MaterializedViewText> MATERIALIZED_VIEW = new TextForm<>("Presto Materialized View", JsonCodec.jsonCodec(MaterializedViewText.class));

    /// JSON in Base64, within an SQL comment. The label is also the entry's comment.
    private record TextForm<T>(String label, JsonCodec<T> codec)
    {
        private static final String SUFFIX = " */";

        String encode(T value)
        {
            return prefix() + Base64.getEncoder().encodeToString(codec.toJsonBytes(value)) + SUFFIX;
        }

        T decode(Optional<String> stored)
        {
            String text = stored.filter(value -> value.startsWith(prefix()) && value.endsWith(SUFFIX))
                    .orElseThrow(() -> new IllegalArgumentException("its text is not that of a Trino view"));
            return codec.fromJson(Base64.getDecoder().decode(text.substring(prefix().length(), text.length() - SUFFIX.length())));
        }

        private String prefix()
        {
            return "/* " + label + ": ";
        }
    }

    public static HiveEntry of(@Nullable Map<String, String> parameters, @Nullable String owner, @Nullable String viewText)
    {
        return new HiveEntry(requireNonNullElse(parameters, Map.of()), Optional.ofNullable(owner), Optional.ofNullable(viewText));
    }

    static HiveEntry ofView(ConnectorViewDefinition view, Optional<Materialization> materialization, String user)
    {
        Map<String, String> parameters = new HashMap<>(Map.of(VIEW_FLAG, "true", COMMENT, materialization.isPresent() ? MATERIALIZED_VIEW.label() : VIEW.label()));
        materialization.flatMap(Materialization::storageTable)
                .ifPresent(table -> parameters.putAll(Map.of(STORAGE_SCHEMA, table.getSchemaName(), STORAGE_TABLE, table.getTableName())));
        String text = materialization.map(found -> MATERIALIZED_VIEW.encode(MaterializedViewText.of(view, found))).orElseGet(() -> VIEW.encode(view));
        return new HiveEntry(parameters, Optional.of(view.getOwner().orElse(user)), Optional.of(text));
    }

    /// A table's parameters after a commit. Those that others set stay.
    public static Map<String, String> parametersAfter(Map<String, String> current, StoredMetadata.OfTable next)
    {
        Map<String, String> parameters = pointingAt(current, next);
        parameters.put(TABLE_TYPE, "ICEBERG");
        parameters.compute(COMMENT, (_, _) -> next.metadata().properties().get(COMMENT));
        return parameters;
    }

    /// A materialized view after a commit to the table that it hides.
    HiveEntry hiding(StoredMetadata.OfTable next)
    {
        return new HiveEntry(pointingAt(parameters, next), owner, viewText);
    }

    public String metadataLocation()
    {
        return is(ObjectKind.TABLE) || hidesStorage() ? parameters.getOrDefault(METADATA_LOCATION, NO_METADATA) : NO_METADATA;
    }

    public String expandedViewText()
    {
        return "/* " + parameters.get(COMMENT) + " */";
    }

    boolean is(ObjectKind kind)
    {
        return switch (kind) {
            case TABLE -> "iceberg".equalsIgnoreCase(parameters.get(TABLE_TYPE));
            case VIEW -> has(VIEW) || has(MATERIALIZED_VIEW);
        };
    }

    /// Empty for a view of Hive's own.
    Optional<RelationKind> kind()
    {
        if (is(ObjectKind.VIEW)) {
            return Optional.of(has(VIEW) ? RelationKind.VIEW : RelationKind.MATERIALIZED_VIEW);
        }
        if (is(ObjectKind.TABLE)) {
            return Optional.of(RelationKind.TABLE);
        }
        return viewText.orElse("").isEmpty() ? Optional.of(RelationKind.FOREIGN_TABLE) : Optional.empty();
    }

    boolean hidesStorage()
    {
        return has(MATERIALIZED_VIEW) && !parameters.containsKey(STORAGE_TABLE);
    }

    ViewDefinition view(ObjectName name, ViewTranslator translator)
    {
        if (has(MATERIALIZED_VIEW)) {
            MaterializedViewText text = MATERIALIZED_VIEW.decode(viewText);
            Optional<SchemaTableName> storage = Optional.ofNullable(parameters.get(STORAGE_TABLE))
                    .map(table -> new SchemaTableName(parameters.getOrDefault(STORAGE_SCHEMA, name.namespace()), table));
            return text.materialization(storage).addTo(translator.toIceberg(text.view(owner)));
        }
        ConnectorViewDefinition view = VIEW.decode(viewText);
        if (view.isRunAsInvoker() || owner.isEmpty()) {
            return translator.toIceberg(view);
        }
        // SET AUTHORIZATION changes only the entry's owner
        return translator.toIceberg(new ConnectorViewDefinition(view.getOriginalSql(), view.getCatalog(), view.getSchema(), view.getColumns(), view.getComment(), owner, false, view.getPath()));
    }

    private boolean has(TextForm<?> form)
    {
        return "true".equals(parameters.get(VIEW_FLAG)) && form.label().equalsIgnoreCase(parameters.get(COMMENT));
    }

    private static Map<String, String> pointingAt(Map<String, String> current, StoredMetadata.OfTable next)
    {
        Map<String, String> parameters = new HashMap<>(current);
        Optional<Snapshot> snapshot = Optional.ofNullable(next.metadata().currentSnapshot());
        parameters.put(METADATA_LOCATION, next.file());
        parameters.put("previous_metadata_location", current.get(METADATA_LOCATION));
        parameters.put("current-snapshot-id", snapshot.map(value -> Long.toString(value.snapshotId())).orElse(null));
        parameters.put("current-snapshot-timestamp-ms", snapshot.map(value -> Long.toString(value.timestampMillis())).orElse(null));
        parameters.values().removeIf(Objects::isNull);
        return parameters;
    }
}
