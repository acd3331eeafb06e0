package io.serac.plugin.inspect;

import com.google.common.collect.ImmutableMap;
import com.google.inject.Inject;
import io.serac.catalog.Materialization;
import io.serac.catalog.SeracCatalog;
import io.serac.planner.ScanPlanner;
import io.serac.planner.manifest.ManifestRef;
import io.serac.plugin.connector.TransactionState;
import io.serac.plugin.view.LoadedViews;
import io.trino.plugin.base.classloader.ClassLoaderSafeSystemTable;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.SystemTable;
import io.trino.spi.type.TypeManager;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/// Finds the metadata table that a name such as `orders$files` stands for.
public record MetadataTables(SeracCatalog catalog, ScanPlanner planner, TypeManager typeManager)
{
    private static final Map<String, Function<InspectedTable, Listing<?>>> BY_SUFFIX = ImmutableMap.<String, Function<InspectedTable, Listing<?>>>builder()
            .put("snapshots", HistoryListings::snapshots)
            .put("history", HistoryListings::history)
            .put("refs", HistoryListings::refs)
            .put("metadata_log_entries", HistoryListings::metadataLog)
            .put("properties", HistoryListings::properties)
            .put("manifests", ManifestListings::current)
            .put("all_manifests", ManifestListings::all)
            .put("files", table -> FileListings.files(table, Reach.CURRENT, _ -> true))
            .put("data_files", table -> FileListings.files(table, Reach.CURRENT, manifest -> !manifest.deletes()))
            .put("delete_files", table -> FileListings.files(table, Reach.CURRENT, ManifestRef::deletes))
            .put("all_files", table -> FileListings.files(table, Reach.ALL_SNAPSHOTS, _ -> true))
            .put("all_data_files", table -> FileListings.files(table, Reach.ALL_SNAPSHOTS, manifest -> !manifest.deletes()))
            .put("all_delete_files", table -> FileListings.files(table, Reach.ALL_SNAPSHOTS, ManifestRef::deletes))
            .put("entries", table -> FileListings.entries(table, Reach.CURRENT))
            .put("all_entries", table -> FileListings.entries(table, Reach.ALL_SNAPSHOTS))
            .put("partitions", SummaryListings::partitions)
            .put("specs", SummaryListings::specs)
            .buildOrThrow();

    @Inject
    public MetadataTables {}

    /// Trino asks for a system table at each step of planning, and the types of a wide table's are costly to build.
    private record Found(Map<List<?>, SystemTable> tables) {}

    Optional<SystemTable> find(ConnectorSession session, TransactionState transaction, SchemaTableName name)
    {
        int separator = name.getTableName().lastIndexOf('$');
        Function<InspectedTable, Listing<?>> listing = BY_SUFFIX.get(name.getTableName().substring(separator + 1));
        if (separator <= 0 || listing == null) {
            return Optional.empty();
        }
        Map<List<?>, SystemTable> found = transaction.attachment(Found.class, () -> new Found(new ConcurrentHashMap<>())).tables();
        SchemaTableName subject = new SchemaTableName(name.getSchemaName(), name.getTableName().substring(0, separator));
        return transaction.findTable(session, subject)
                .or(() -> LoadedViews.of(catalog, transaction).find(session, subject).flatMap(Materialization::of).flatMap(view -> transaction.findTable(session, view.storageOf(subject))))
                .map(table -> found.computeIfAbsent(List.of(name, table), _ -> new ClassLoaderSafeSystemTable(
                        new MetadataTable(name, subject, table, listing.apply(new InspectedTable(table, planner, typeManager, session.getTimeZoneKey()))),
                        getClass().getClassLoader())));
    }
}
