package io.serac.plugin.write.statistics;

import com.google.inject.Inject;
import io.serac.plugin.commit.Commits;
import io.serac.plugin.execute.Invocation;
import io.serac.plugin.execute.TableProcedure;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.session.PropertyMetadata;
import org.apache.iceberg.UpdateStatistics;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/// `drop_extended_stats`. The files stay until `remove_orphan_files`, since running statements may be reading them.
public record DropStatistics(Commits commits)
        implements TableProcedure.Local
{
    @Inject
    public DropStatistics {}

    @Override
    public List<PropertyMetadata<?>> arguments()
    {
        return List.of();
    }

    /// As for `ANALYZE`.
    @Override
    public void checkAccess(ConnectorAccessControl accessControl, Invocation invocation)
    {
        accessControl.checkCanInsertIntoTable(null, invocation.table().name(), Optional.empty());
    }

    @Override
    public Map<String, Long> run(Invocation invocation)
    {
        commits.commit(invocation.table(), transaction -> {
            UpdateStatistics update = transaction.updateStatistics();
            transaction.table().statisticsFiles().forEach(file -> update.removeStatistics(file.snapshotId()));
            update.commit();
        });
        return Map.of();
    }
}
