package io.serac.catalog.hive;

import io.airlift.json.JsonCodec;
import io.serac.catalog.backend.ObjectKind;
import io.serac.catalog.backend.StoredMetadata;
import io.trino.spi.connector.ConnectorViewDefinition;
import org.apache.iceberg.Snapshot;
import org.jspecify.annotations.Nullable;

import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

import static java.util.Objects.requireNonNullElse;

/// What a Hive metastore or Glue holds under one name: an Iceberg table, a Trino view, or something foreign.
/// Both are laid out as the bundled connector lays them out.
public record HiveEntry(Map<String, String> parameters, Optional<String> owner, Optional<String> viewText)
{
    public static final String EXTERNAL_TABLE = "EXTERNAL_TABLE";
    public static final String VIRTUAL_VIEW = "VIRTUAL_VIEW";
    public static final String EXPANDED_VIEW_TEXT = "/* Presto View */";

    static final String METADATA_LOCATION = "metadata_location";
    /// What stands for the metadata location of a foreign table.
    static final String NO_METADATA = "";

    private static final String TABLE_TYPE = "table_type";
    private static final String COMMENT = "comment";
    private static final String VIEW_FLAG = "presto_view";
    private static final String VIEW_COMMENT = "Presto View";
    private static final String VIEW_PREFIX = "/* Presto View: ";
    private static final String VIEW_SUFFIX = " */";
    private static final JsonCodec<ConnectorViewDefinition> VIEW_CODEC = JsonCodec.jsonCodec(ConnectorViewDefinition.class);

    public static HiveEntry of(@Nullable Map<String, String> parameters, @Nullable String owner, @Nullable String viewText)
    {
        return new HiveEntry(requireNonNullElse(parameters, Map.of()), Optional.ofNullable(owner), Optional.ofNullable(viewText));
    }

    static HiveEntry ofView(ConnectorViewDefinition view, String user)
    {
        String text = VIEW_PREFIX + Base64.getEncoder().encodeToString(VIEW_CODEC.toJsonBytes(view)) + VIEW_SUFFIX;
        return new HiveEntry(Map.of(VIEW_FLAG, "true", COMMENT, VIEW_COMMENT), Optional.of(view.getOwner().orElse(user)), Optional.of(text));
    }

    /// The parameters after a commit. Those that others set stay.
    public static Map<String, String> parametersAfter(Map<String, String> current, StoredMetadata.OfTable next)
    {
        Map<String, String> parameters = new HashMap<>(current);
        Optional<Snapshot> snapshot = Optional.ofNullable(next.metadata().currentSnapshot());
        parameters.put(TABLE_TYPE, "ICEBERG");
        parameters.put(METADATA_LOCATION, next.file());
        parameters.put("previous_metadata_location", current.get(METADATA_LOCATION));
        parameters.put(COMMENT, next.metadata().properties().get(COMMENT));
        parameters.put("current-snapshot-id", snapshot.map(value -> Long.toString(value.snapshotId())).orElse(null));
        parameters.put("current-snapshot-timestamp-ms", snapshot.map(value -> Long.toString(value.timestampMillis())).orElse(null));
        parameters.values().removeIf(Objects::isNull);
        return parameters;
    }

    public String metadataLocation()
    {
        return is(ObjectKind.TABLE) ? parameters.getOrDefault(METADATA_LOCATION, NO_METADATA) : NO_METADATA;
    }

    boolean is(ObjectKind kind)
    {
        return switch (kind) {
            case TABLE -> "iceberg".equalsIgnoreCase(parameters.get(TABLE_TYPE));
            case VIEW -> "true".equals(parameters.get(VIEW_FLAG)) && VIEW_COMMENT.equalsIgnoreCase(parameters.get(COMMENT));
        };
    }

    ConnectorViewDefinition view()
    {
        String text = viewText.filter(value -> value.startsWith(VIEW_PREFIX) && value.endsWith(VIEW_SUFFIX))
                .orElseThrow(() -> new IllegalArgumentException("its text is not that of a Trino view"));
        ConnectorViewDefinition view = VIEW_CODEC.fromJson(Base64.getDecoder().decode(text.substring(VIEW_PREFIX.length(), text.length() - VIEW_SUFFIX.length())));
        if (view.isRunAsInvoker() || owner.isEmpty()) {
            return view;
        }
        // SET AUTHORIZATION changes only the entry's owner
        return new ConnectorViewDefinition(view.getOriginalSql(), view.getCatalog(), view.getSchema(), view.getColumns(), view.getComment(), owner, false, view.getPath());
    }
}
