package io.serac.plugin.changes;

import com.google.inject.Inject;
import io.serac.common.filter.Filter;
import io.serac.planner.manifest.SnapshotFiles;
import io.serac.planner.schema.Column;
import io.serac.plugin.read.TableReader;
import io.serac.plugin.read.TableReaders;
import io.serac.plugin.table.TableVersion;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.ConnectorPageSourceProvider;
import io.trino.spi.connector.ConnectorPageSourceProviderFactory;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorTableCredentials;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.DynamicFilter;
import io.trino.spi.connector.MemoryContext;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/// Starts a [ChangePageSource] with a reader for each of the commit's two snapshots.
record ChangePageSources(TableReaders readers)
        implements ConnectorPageSourceProviderFactory, ConnectorPageSourceProvider
{
    @Inject
    ChangePageSources {}

    @Override
    public ConnectorPageSourceProvider createPageSourceProvider()
    {
        return this;
    }

    @Override
    public ConnectorPageSource createPageSource(
            ConnectorTransactionHandle transaction,
            ConnectorSession session,
            ConnectorSplit split,
            ConnectorTableHandle table,
            Optional<ConnectorTableCredentials> credentials,
            List<ColumnHandle> columns,
            DynamicFilter dynamicFilter,
            MemoryContext memory)
    {
        ChangesHandle handle = (ChangesHandle) table;
        TableVersion end = handle.version();
        Function<SnapshotFiles, TableReader> reader = files ->
                readers.create(session, new TableVersion(end.name(), end.storage(), end.formatVersion(), end.ref(), end.schemas(), files), Filter.all(), credentials);
        ChangeSplit changes = (ChangeSplit) split;
        return new ChangePageSource(changes, reader, () -> new CarriedRows(handle.tableColumns(), changes.share(), readers.hashes()), columns.stream().map(Column.class::cast).toList(), memory);
    }
}
