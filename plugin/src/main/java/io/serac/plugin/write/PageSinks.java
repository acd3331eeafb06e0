package io.serac.plugin.write;

import com.google.inject.Inject;
import io.serac.catalog.StorageFactory;
import io.serac.plugin.execute.ReportSink;
import io.serac.plugin.read.TableReaders;
import io.serac.plugin.write.change.TableRows;
import io.serac.plugin.write.file.DataPageSink;
import io.serac.plugin.write.file.DataWriter;
import io.serac.plugin.write.file.DataWriters;
import io.trino.spi.connector.ConnectorInsertTableHandle;
import io.trino.spi.connector.ConnectorMergeSink;
import io.trino.spi.connector.ConnectorMergeTableHandle;
import io.trino.spi.connector.ConnectorOutputTableHandle;
import io.trino.spi.connector.ConnectorPageSink;
import io.trino.spi.connector.ConnectorPageSinkId;
import io.trino.spi.connector.ConnectorPageSinkProvider;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableCredentials;
import io.trino.spi.connector.ConnectorTableExecuteHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;

import java.util.Optional;

public record PageSinks(StorageFactory storages, DataWriters writers, TableReaders readers)
        implements ConnectorPageSinkProvider
{
    @Inject
    public PageSinks {}

    @Override
    public ConnectorPageSink createPageSink(ConnectorTransactionHandle transaction, ConnectorSession session, ConnectorOutputTableHandle handle, Optional<ConnectorTableCredentials> credentials, ConnectorPageSinkId id)
    {
        return new DataPageSink(writer(session, (WritingHandle) handle, credentials));
    }

    @Override
    public ConnectorPageSink createPageSink(ConnectorTransactionHandle transaction, ConnectorSession session, ConnectorInsertTableHandle handle, Optional<ConnectorTableCredentials> credentials, ConnectorPageSinkId id)
    {
        return new DataPageSink(writer(session, (WritingHandle) handle, credentials));
    }

    @Override
    public ConnectorPageSink createPageSink(ConnectorTransactionHandle transaction, ConnectorSession session, ConnectorTableExecuteHandle handle, Optional<ConnectorTableCredentials> credentials, ConnectorPageSinkId id)
    {
        return new ReportSink();
    }

    @Override
    public ConnectorMergeSink createMergeSink(ConnectorTransactionHandle transaction, ConnectorSession session, ConnectorMergeTableHandle handle, Optional<ConnectorTableCredentials> credentials, ConnectorPageSinkId id)
    {
        MergeHandle merge = (MergeHandle) handle;
        return new MergeSink(merge, writer(session, merge, credentials), new TableRows(session, merge.scan().version(), credentials, readers));
    }

    private DataWriter writer(ConnectorSession session, WritingHandle handle, Optional<ConnectorTableCredentials> credentials)
    {
        return writers.create(session, handle.target(), storages.create(session.getIdentity(), handle.target().storage(), credentials));
    }
}
