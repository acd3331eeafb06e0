package io.serac.plugin.maintenance.rewrite;

import com.google.common.collect.Lists;
import com.google.inject.Inject;
import io.serac.catalog.Storage;
import io.serac.common.filter.Filter;
import io.serac.planner.schema.Column;
import io.serac.planner.split.ScanFile;
import io.serac.plugin.maintenance.ChangeTimes;
import io.serac.plugin.read.TableReader;
import io.serac.plugin.read.TableReaders;
import io.serac.plugin.table.TableVersion;
import io.serac.plugin.write.WriteConfig;
import io.serac.plugin.write.file.DataWriter;
import io.serac.plugin.write.file.DataWriters;
import io.serac.plugin.write.file.WriteTarget;
import io.serac.plugin.write.file.WriterMemory;
import io.serac.plugin.write.partition.SourceField;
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

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

public final class RewritePageSources
        implements ConnectorPageSourceProviderFactory
{
    private final TableReaders readers;
    private final DataWriters writers;
    private final Path spillFolder;
    private final WriterMemory sortMemory;

    @Inject
    public RewritePageSources(TableReaders readers, DataWriters writers, WriteConfig config)
    {
        this.readers = readers;
        this.writers = writers;
        spillFolder = config.getSpillFolder();
        sortMemory = new WriterMemory(config.getBufferSize().toBytes());
    }

    @Override
    public ConnectorPageSourceProvider createPageSourceProvider()
    {
        return new TaskRewrite();
    }

    /// A task's splits share one reader, and with it the deletes.
    private final class TaskRewrite
            implements ConnectorPageSourceProvider
    {
        private final Map<TableVersion, TableReader> tableReaders = new ConcurrentHashMap<>();

        @Override
        public ConnectorPageSource createPageSource(
                ConnectorTransactionHandle transaction,
                ConnectorSession session,
                ConnectorSplit split,
                ConnectorTableHandle table,
                Optional<ConnectorTableCredentials> credentials,
                List<ColumnHandle> handles,
                DynamicFilter dynamicFilter,
                MemoryContext memory)
        {
            RewriteScan scan = (RewriteScan) table;
            RewriteSplit group = (RewriteSplit) split;
            TableReader reader = tableReaders.computeIfAbsent(scan.version(), version -> readers.create(session, version, Filter.all(), credentials));
            Storage storage = readers.storages().create(session.getIdentity(), scan.version().storage(), credentials);
            long changedMillis = group.undated().stream().mapToLong(path -> storage.lastModified(path).toEpochMilli()).reduce(group.changedMillis(), Math::max);
            WriteTarget target = scan.target().withWriteId(ChangeTimes.stamp(scan.target().writeId(), changedMillis));

            List<ScanFile> files = group.files().decode();
            List<Column> columns = target.scannedColumns(readers.typeManager());
            DataWriter writer = writers.create(session, target, storage);
            if (scan.zOrderIds().isEmpty()) {
                return new RewritePageSource(group.group(), reader, files, List.of(new RewritePageSource.Pass(columns, writer::write, () -> {})), writer, RewritePageSource.Buffer.NONE, memory);
            }

            List<Column> keys = scan.zOrderIds().stream().map(id -> Column.find(target.schema(), id, readers.typeManager()).orElseThrow()).toList();
            ZOrder curve = new ZOrder(Lists.transform(keys, Column::type), files.stream().mapToLong(file -> file.file().recordCount()).sum(), readers.typeManager().getTypeOperators());
            List<SourceField> sources = keys.stream().map(key -> SourceField.find(target.columns(), key.id()).orElseThrow()).toList();
            CurveSorter sorter = new CurveSorter(Lists.transform(columns, Column::type), sortMemory, spillFolder);
            List<RewritePageSource.Pass> passes = List.of(
                    new RewritePageSource.Pass(keys, curve::sample, curve::endSample),
                    new RewritePageSource.Pass(
                            columns,
                            page -> sorter.add(page, curve.positions(sources.stream().map(source -> source.block(page)).toList())),
                            () -> sorter.drain(writer::write)));
            return new RewritePageSource(group.group(), reader, files, passes, writer, sorter, memory);
        }

        @Override
        public long getMemoryUsage()
        {
            return tableReaders.values().stream().mapToLong(TableReader::retainedBytes).sum();
        }
    }
}
