package io.serac.plugin.write.change;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import io.serac.catalog.Storage;
import io.serac.common.filter.Filter;
import io.serac.planner.DeleteIndex;
import io.serac.planner.MatchIterator;
import io.serac.planner.Scan;
import io.serac.planner.manifest.ManifestEntry;
import io.serac.planner.prune.Residual;
import io.serac.planner.schema.Column;
import io.serac.planner.schema.HiddenColumn;
import io.serac.planner.split.ScanFile;
import io.serac.plugin.read.RowAddress;
import io.serac.plugin.read.TableReader;
import io.serac.plugin.read.TableReaders;
import io.serac.plugin.table.TableVersion;
import io.serac.plugin.write.file.DataWriter;
import io.serac.plugin.write.file.WriteTarget;
import io.trino.spi.Page;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Block;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableCredentials;
import io.trino.spi.connector.MemoryContext;
import io.trino.spi.type.TypeManager;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;

import static io.serac.common.SeracErrorCode.ICEBERG_COMMIT_ERROR;
import static io.trino.spi.type.BigintType.BIGINT;

/// The data files of one version of a table, and their rows.
public final class TableRows
{
    private final TableVersion version;
    private final Function<Filter<Column>, Scan> scans;
    private final Map<Filter<Column>, Scan> started = new ConcurrentHashMap<>();
    private final Function<Filter<Column>, TableReader> readers;
    private final Supplier<TableReader> reader;
    private final TypeManager typeManager;

    public TableRows(ConnectorSession session, TableVersion version, Optional<ConnectorTableCredentials> credentials, TableReaders readers)
    {
        this.version = version;
        Storage storage = readers.storages().create(session.getIdentity(), version.storage(), credentials);
        scans = filter -> readers.planner().scan(version.files(), storage.fileIo(), filter);
        this.readers = filter -> readers.create(session, version, filter, credentials);
        reader = Suppliers.memoize(() -> this.readers.apply(Filter.all()));
        typeManager = readers.typeManager();
    }

    /// A data file, with the index in which its deletes are found.
    ///
    /// @param whole whether all of its rows match the filter that it was found by
    public record Found(ManifestEntry entry, DeleteIndex deletes, boolean whole)
    {
        public String path()
        {
            return entry.path().toStringUtf8();
        }

        public long key()
        {
            return RowAddress.fileKey(entry.path());
        }

        ScanFile scanFile()
        {
            return ScanFile.of(entry, Residual.NOTHING, deletes);
        }
    }

    public TableVersion version()
    {
        return version;
    }

    public Scan scan(Filter<Column> filter)
    {
        return started.computeIfAbsent(filter, scans);
    }

    public List<Found> files(Filter<Column> filter, Predicate<ManifestEntry> wanted)
    {
        Scan scan = scan(filter);
        List<Found> files = new ArrayList<>();
        try (MatchIterator matches = scan.dataFiles(List.of())) {
            matches.forEachRemaining(match -> {
                for (int index = 0; index < match.size(); index++) {
                    if (wanted.test(match.entry(index))) {
                        files.add(new Found(match.entry(index), scan.deletes(), match.residual(index) == Residual.NOTHING));
                    }
                }
            });
        }
        return files;
    }

    /// The files that [RowAddress]es name. A key has several only if the table lists one path twice.
    public ListMultimap<Long, Found> filesByKey(Filter<Column> filter, Set<Long> keys)
    {
        ListMultimap<Long, Found> files = Multimaps.index(keys.isEmpty() ? List.of() : files(filter, entry -> keys.contains(RowAddress.fileKey(entry.path()))), Found::key);
        for (long key : keys) {
            List<String> paths = files.get(key).stream().map(Found::path).distinct().toList();
            if (paths.size() != 1) {
                throw new TrinoException(ICEBERG_COMMIT_ERROR, "Cannot tell which of the files %s of table %s has the rows to change".formatted(paths, version.name()));
            }
        }
        return files;
    }

    public Roaring64NavigableMap deletedPositions(Found file)
    {
        return file.deletes().hasDeletes(file.entry()) ? reader.get().positionDeletes().deletedPositions(file.scanFile()) : new Roaring64NavigableMap();
    }

    /// Whether a live row of the file passes the filter.
    ///
    /// @param residual what the file's metadata left of the filter
    boolean hasMatch(ManifestEntry file, Filter<Column> filter, long residual)
    {
        AtomicBoolean found = new AtomicBoolean();
        readers.apply(filter).read(ScanFile.of(file, residual, scan(filter).deletes()), List.of(), MemoryContext.NO_LIMIT)
                .drain(page -> found.compareAndSet(false, page.getPositionCount() > 0));
        return found.get();
    }

    /// The live rows, with one more channel for their positions. The engine accounts for no memory of a merge sink or a commit.
    void read(Found file, List<Column> columns, Consumer<Page> output)
    {
        reader.get().read(file.scanFile(), ImmutableList.<Column>builder().addAll(columns).add(HiddenColumn.POSITION.column()).build(), MemoryContext.NO_LIMIT)
                .drain(page -> output.accept(page.getPage()));
    }

    /// Writes a file's live rows but for those at some positions. Rows keep their lineage if the target has it.
    public void copyOtherRows(Found file, Roaring64NavigableMap leftOut, WriteTarget target, DataWriter writer)
    {
        List<Column> columns = target.scannedColumns(typeManager);
        int[] channels = IntStream.range(0, columns.size()).toArray();
        read(file, columns, page -> {
            Block positions = page.getBlock(channels.length);
            int[] kept = IntStream.range(0, page.getPositionCount()).filter(row -> !leftOut.contains(BIGINT.getLong(positions, row))).toArray();
            Page data = page.getColumns(channels);
            writer.write(kept.length == page.getPositionCount() ? data : data.getPositions(kept, 0, kept.length));
        });
    }
}
