package io.serac.plugin.maintenance.rewrite;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import com.google.inject.Inject;
import io.serac.planner.manifest.ManifestEntry;
import io.serac.planner.prune.Residual;
import io.serac.planner.split.ScanFile;
import io.serac.planner.split.ScanFiles;
import io.serac.plugin.connector.Transactions;
import io.serac.plugin.maintenance.ChangeTimes;
import io.serac.plugin.maintenance.LiveFiles;
import io.serac.plugin.write.change.TableRows.Found;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplitManager;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.connector.FixedSplitSource;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

public record RewriteSplits(Transactions transactions)
        implements ConnectorSplitManager
{
    @Inject
    public RewriteSplits {}

    @Override
    public ConnectorSplitSource getSplits(ConnectorTransactionHandle transaction, ConnectorSession session, ConnectorTableHandle table, Set<ColumnHandle> dynamicFilterColumns, Constraint constraint)
    {
        Rewrite rewrite = Rewrite.of(transactions.state(transaction), ((RewriteScan) table).target().writeId());
        int count = rewrite.options().dryRun() ? 0 : rewrite.groups().size();
        // Trino finishes a procedure only if its splits come with a description, even an empty one
        return new FixedSplitSource(IntStream.range(0, count).mapToObj(group -> split(rewrite, group)).toList(), List.of());
    }

    private static RewriteSplit split(Rewrite rewrite, int group)
    {
        List<Found> files = rewrite.groups().get(group);
        long changedMillis = 0;
        Set<String> undated = new HashSet<>();
        for (ManifestEntry file : files.stream().flatMap(RewriteSplits::withDeletes).distinct().toList()) {
            OptionalLong recorded = ChangeTimes.recorded(rewrite.table().metadata(), file);
            changedMillis = Math.max(changedMillis, recorded.orElse(0));
            if (recorded.isEmpty()) {
                undated.add(file.path().toStringUtf8());
            }
        }
        List<ScanFile> scanFiles = Lists.transform(files, file -> ScanFile.of(file.entry(), Residual.NOTHING, file.deletes()));
        return new RewriteSplit(group, ScanFiles.encode(scanFiles, Optional.empty()), changedMillis, List.copyOf(undated));
    }

    /// Of equality deletes, only the newest.
    private static Stream<ManifestEntry> withDeletes(Found file)
    {
        ManifestEntry entry = file.entry();
        return Streams.concat(
                Stream.of(entry),
                LiveFiles.positionDeletes(file.deletes(), entry),
                file.deletes().equalityScopes(entry.partition(), entry.dataSequenceNumber()).stream().map(List::getFirst));
    }
}
