package io.serac.plugin.maintenance.cleanup;

import com.google.common.collect.Sets;
import io.serac.catalog.CatalogTable;
import io.serac.planner.ScanPlanner;
import io.serac.plugin.commit.Commits;
import io.serac.plugin.maintenance.LiveFiles;
import io.serac.plugin.scan.Scans;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.Transaction;

import java.util.HashSet;
import java.util.List;
import java.util.Set;

import static java.util.Objects.requireNonNullElse;

/// Removes the schemas and partition specs that no snapshot needs.
///
/// Iceberg's own clean-up would also drop the only schema that has the source of a spec in use, or the key of an equality delete.
final class UnusedMetadata
{
    private UnusedMetadata() {}

    static void remove(CatalogTable table, Transaction transaction, ScanPlanner planner)
    {
        TableMetadata metadata = Commits.metadata(transaction);
        Set<Integer> specIds = new HashSet<>(Set.of(metadata.defaultSpecId()));
        Set<Integer> schemaIds = new HashSet<>(Set.of(metadata.currentSchemaId()));
        Set<Integer> fieldIds = new HashSet<>();
        metadata.snapshots().forEach(snapshot -> schemaIds.add(requireNonNullElse(snapshot.schemaId(), metadata.currentSchemaId())));
        Scans.whole(planner, table, metadata).atEach(metadata, metadata.snapshots().stream()).forEach(scan -> {
            scan.manifests().forEach(manifest -> specIds.add(manifest.specId()));
            LiveFiles.forEach(scan.deleteFiles(List.of()), delete -> fieldIds.addAll(delete.equalityIds()));
        });
        specIds.forEach(id -> metadata.spec(id).fields().forEach(field -> fieldIds.add(field.sourceId())));

        metadata.schemas().stream().filter(schema -> schemaIds.contains(schema.schemaId())).forEach(schema -> fieldIds.removeAll(schema.idToName().keySet()));
        for (Schema schema : metadata.schemas().reversed()) {
            if (fieldIds.removeAll(schema.idToName().keySet())) {
                schemaIds.add(schema.schemaId());
            }
        }

        Commits.edit(transaction, current -> {
            TableMetadata.Builder builder = TableMetadata.buildFrom(current);
            new MetadataUpdate.RemovePartitionSpecs(Sets.difference(current.specsById().keySet(), specIds).immutableCopy()).applyTo(builder);
            new MetadataUpdate.RemoveSchemas(Sets.difference(current.schemasById().keySet(), schemaIds).immutableCopy()).applyTo(builder);
            return builder.build();
        });
    }
}
