package io.serac.catalog;

import com.google.common.collect.Sets;
import org.apache.iceberg.EnvironmentContext;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.view.ImmutableSQLViewRepresentation;
import org.apache.iceberg.view.ImmutableViewVersion;
import org.apache.iceberg.view.ViewMetadata;
import org.apache.iceberg.view.ViewVersion;

import java.util.Map;
import java.util.Optional;
import java.util.Set;

/// A view in Trino's dialect.
///
/// @param defaultCatalog with `defaultSchema`, what the query's unqualified names refer to
public record ViewDefinition(Schema schema, String sql, Optional<String> defaultCatalog, Optional<String> defaultSchema, Optional<String> location, Map<String, String> properties)
{
    public static final String DIALECT = "trino";

    public ViewMetadata toMetadata(String location)
    {
        return ViewMetadata.builder()
                .setLocation(location)
                .setProperties(properties)
                .setCurrentVersion(version(), schema)
                .build();
    }

    ViewMetadata replace(ViewMetadata current)
    {
        return ViewMetadata.buildFrom(current)
                .setLocation(location.orElse(current.location()))
                .removeProperties(Set.copyOf(Sets.difference(current.properties().keySet(), properties.keySet())))
                .setProperties(properties)
                .setCurrentVersion(version(), schema)
                .build();
    }

    public Namespace defaultNamespace()
    {
        return defaultSchema.map(Namespace::of).orElse(Namespace.empty());
    }

    private ViewVersion version()
    {
        // The metadata builder renumbers a version whose id is taken
        return ImmutableViewVersion.builder()
                .versionId(1)
                .schemaId(schema.schemaId())
                .timestampMillis(System.currentTimeMillis())
                .putAllSummary(EnvironmentContext.get())
                .defaultCatalog(defaultCatalog.orElse(null))
                .defaultNamespace(defaultNamespace())
                .addRepresentations(ImmutableSQLViewRepresentation.builder().dialect(DIALECT).sql(sql).build())
                .build();
    }
}
