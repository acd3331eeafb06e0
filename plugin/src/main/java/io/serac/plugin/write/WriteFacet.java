package io.serac.plugin.write;

import io.airlift.slice.Slice;
import io.serac.plugin.execute.ExecuteHandle;
import io.serac.plugin.read.RowAddress;
import io.serac.plugin.table.SeracTableHandle;
import io.serac.plugin.table.UnreadableTableHandle;
import io.serac.plugin.write.partition.WritePartitioning;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorInsertTableHandle;
import io.trino.spi.connector.ConnectorMergeTableHandle;
import io.trino.spi.connector.ConnectorOutputMetadata;
import io.trino.spi.connector.ConnectorOutputTableHandle;
import io.trino.spi.connector.ConnectorPartitioningHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableCredentials;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTableLayout;
import io.trino.spi.connector.ConnectorTableMetadata;
import io.trino.spi.connector.ConnectorWritableTableHandle;
import io.trino.spi.connector.RetryMode;
import io.trino.spi.connector.RowChangeParadigm;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.WriterScalingOptions;
import io.trino.spi.statistics.ComputedStatistics;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;

public interface WriteFacet
        extends StatisticsFacet, FunctionFacet
{
    Inserts inserts();

    RowChanges rowChanges();

    @Override
    default Optional<ConnectorTableLayout> getNewTableLayout(ConnectorSession session, ConnectorTableMetadata table)
    {
        return inserts().newTableLayout(session, table);
    }

    @Override
    default WriterScalingOptions getNewTableWriterScalingOptions(ConnectorSession session, SchemaTableName name, Map<String, Object> properties)
    {
        return WriterScalingOptions.ENABLED;
    }

    @Override
    default ConnectorOutputTableHandle beginCreateTable(ConnectorSession session, ConnectorTableMetadata table, Optional<ConnectorTableLayout> layout, RetryMode retryMode, boolean replace)
    {
        return inserts().beginCreate(session, transaction(), table, retryMode, replace);
    }

    @Override
    default Optional<ConnectorOutputMetadata> finishCreateTable(ConnectorSession session, ConnectorOutputTableHandle handle, Collection<Slice> fragments, Collection<ComputedStatistics> statistics)
    {
        inserts().finishCreate(session, transaction(), ((InsertHandle) handle).target(), fragments);
        return Optional.empty();
    }

    @Override
    default Optional<ConnectorTableLayout> getInsertLayout(ConnectorSession session, ConnectorTableHandle handle)
    {
        return WritePartitioning.layout(WriteCommits.writableTable(session, transaction(), scan(handle).version()).metadata());
    }

    @Override
    default WriterScalingOptions getInsertWriterScalingOptions(ConnectorSession session, ConnectorTableHandle handle)
    {
        return WriterScalingOptions.ENABLED;
    }

    @Override
    default ConnectorInsertTableHandle beginInsert(ConnectorSession session, ConnectorTableHandle handle, List<ColumnHandle> columns, RetryMode retryMode)
    {
        return inserts().beginInsert(session, transaction(), scan(handle).version(), retryMode);
    }

    @Override
    default Optional<ConnectorOutputMetadata> finishInsert(
            ConnectorSession session,
            ConnectorInsertTableHandle handle,
            List<ConnectorTableHandle> sources,
            Collection<Slice> fragments,
            Collection<ComputedStatistics> statistics)
    {
        inserts().finishInsert(session, transaction(), ((InsertHandle) handle).target(), sources, fragments);
        return Optional.empty();
    }

    @Override
    default RowChangeParadigm getRowChangeParadigm(ConnectorSession session, ConnectorTableHandle handle)
    {
        return rowChanges().paradigm(session, transaction());
    }

    @Override
    default ColumnHandle getMergeRowIdColumnHandle(ConnectorSession session, ConnectorTableHandle handle)
    {
        return RowAddress.column(scan(handle).version().formatVersion());
    }

    @Override
    default Optional<ConnectorPartitioningHandle> getUpdateLayout(ConnectorSession session, ConnectorTableHandle handle)
    {
        return rowChanges().updateLayout(session, transaction(), scan(handle).version());
    }

    @Override
    default ConnectorMergeTableHandle beginMerge(ConnectorSession session, ConnectorTableHandle handle, Map<Integer, Collection<ColumnHandle>> updateCaseColumns, RetryMode retryMode)
    {
        return rowChanges().beginMerge(session, transaction(), scan(handle), updateCaseColumns.keySet(), retryMode);
    }

    @Override
    default void finishMerge(ConnectorSession session, ConnectorMergeTableHandle handle, List<ConnectorTableHandle> sources, Collection<Slice> fragments, Collection<ComputedStatistics> statistics)
    {
        rowChanges().finishMerge(session, transaction(), (MergeHandle) handle, sources, fragments);
    }

    @Override
    default Optional<ConnectorTableHandle> applyDelete(ConnectorSession session, ConnectorTableHandle handle)
    {
        return rowChanges().matchesWholeFiles(session, transaction(), scan(handle)) ? Optional.of(handle) : Optional.empty();
    }

    @Override
    default OptionalLong executeDelete(ConnectorSession session, ConnectorTableHandle handle)
    {
        return rowChanges().deleteFiles(session, transaction(), scan(handle));
    }

    @Override
    default void truncateTable(ConnectorSession session, ConnectorTableHandle handle)
    {
        rowChanges().truncate(session, transaction(), scan(handle).version());
    }

    @Override
    default Optional<ConnectorTableCredentials> getTableCredentials(ConnectorSession session, ConnectorWritableTableHandle handle)
    {
        if (handle instanceof ExecuteHandle execute) {
            return transaction().table(session, execute.tableName()).credentials();
        }
        return PendingWrite.of(transaction(), ((WritingHandle) handle).target()).table().credentials();
    }

    private static SeracTableHandle scan(ConnectorTableHandle handle)
    {
        UnreadableTableHandle.checkReadable(handle);
        if (handle instanceof SeracTableHandle scan) {
            return scan;
        }
        throw new TrinoException(NOT_SUPPORTED, "Cannot write to " + handle);
    }
}
