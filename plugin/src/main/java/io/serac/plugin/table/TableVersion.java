package io.serac.plugin.table;

import com.google.common.collect.Sets;
import io.serac.catalog.CatalogTable;
import io.serac.catalog.TableStorage;
import io.serac.planner.manifest.SnapshotFiles;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.SchemaTableName;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;

/// A table at one snapshot, with all that a worker needs to read it.
///
/// @param ref the branch or tag that was asked for, if any
public record TableVersion(SchemaTableName name, TableStorage storage, int formatVersion, Optional<String> ref, Schemas schemas, SnapshotFiles files)
{
    /// As Iceberg's JSON.
    ///
    /// @param former the fields that other schemas of the table have and this one lacks, which equality deletes may still name
    public record Schemas(String current, List<String> former, Optional<String> nameMapping) {}

    public static TableVersion current(CatalogTable table)
    {
        return of(table, table.metadata().currentSnapshot(), table.metadata().schema(), Optional.empty());
    }

    public static TableVersion of(CatalogTable table, @Nullable Snapshot snapshot, Schema schema, Optional<String> ref)
    {
        TableMetadata metadata = table.metadata();
        if (metadata.formatVersion() > 3) {
            throw new TrinoException(NOT_SUPPORTED, "Table %s has format version %s, which is not supported".formatted(table.name(), metadata.formatVersion()));
        }
        Schemas schemas = new Schemas(SchemaParser.toJson(schema), former(metadata, schema), Optional.ofNullable(metadata.properties().get(TableProperties.DEFAULT_NAME_MAPPING)));
        return new TableVersion(table.name(), table.storageHandle(), metadata.formatVersion(), ref, schemas, SnapshotFiles.of(table.identity(), metadata, snapshot, schema));
    }

    /// Iceberg's parser keeps what it has parsed for as long as anything uses it.
    public Schema schema()
    {
        return SchemaParser.fromJson(schemas.current());
    }

    private static List<String> former(TableMetadata metadata, Schema schema)
    {
        List<String> former = new ArrayList<>();
        Set<Integer> known = new HashSet<>(schema.idToName().keySet());
        for (Schema other : metadata.schemas().reversed()) {
            Set<Integer> missing = Sets.difference(other.idToName().keySet(), known).immutableCopy();
            if (!missing.isEmpty()) {
                former.add(SchemaParser.toJson(new Schema(other.columns().stream()
                        .filter(column -> !Collections.disjoint(missing, new Schema(column).idToName().keySet()))
                        .toList())));
                known.addAll(missing);
            }
        }
        return former;
    }

    @Override
    public int hashCode()
    {
        return Objects.hash(name, files.snapshotId());
    }

    @Override
    public boolean equals(@Nullable Object other)
    {
        return this == other || (other instanceof TableVersion version && name.equals(version.name) && ref.equals(version.ref) && schemas.equals(version.schemas) && files.equals(version.files));
    }

    @Override
    public String toString()
    {
        return name + "$data" + (files.snapshotId().isPresent() ? "@" + files.snapshotId().getAsLong() : "");
    }
}
