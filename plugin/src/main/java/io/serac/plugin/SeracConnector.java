package io.serac.plugin;

import com.google.inject.Inject;
import com.google.inject.Provider;
import io.airlift.bootstrap.LifeCycleManager;
import io.serac.plugin.connector.Extensions;
import io.serac.plugin.connector.Extensions.Properties;
import io.serac.plugin.connector.PageSourceRouter;
import io.serac.plugin.connector.PartitioningRouter;
import io.serac.plugin.connector.SplitRouter;
import io.serac.plugin.connector.Transactions;
import io.trino.plugin.base.classloader.ClassLoaderSafeConnectorMetadata;
import io.trino.plugin.base.classloader.ClassLoaderSafeConnectorPageSinkProvider;
import io.trino.plugin.base.classloader.ClassLoaderSafeConnectorPageSourceProvider;
import io.trino.plugin.base.classloader.ClassLoaderSafeConnectorSplitManager;
import io.trino.plugin.base.classloader.ClassLoaderSafeNodePartitioningProvider;
import io.trino.spi.classloader.ThreadContextClassLoader;
import io.trino.spi.connector.Connector;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorCapabilities;
import io.trino.spi.connector.ConnectorMetadata;
import io.trino.spi.connector.ConnectorNodePartitioningProvider;
import io.trino.spi.connector.ConnectorPageSinkProvider;
import io.trino.spi.connector.ConnectorPageSourceProviderFactory;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplitManager;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.SystemTable;
import io.trino.spi.connector.TableProcedureMetadata;
import io.trino.spi.function.FunctionProvider;
import io.trino.spi.function.table.ConnectorTableFunction;
import io.trino.spi.procedure.Procedure;
import io.trino.spi.session.PropertyMetadata;
import io.trino.spi.transaction.IsolationLevel;

import java.util.List;
import java.util.Optional;
import java.util.Set;

import static io.trino.spi.connector.ConnectorCapabilities.DEFAULT_COLUMN_VALUE;
import static io.trino.spi.connector.ConnectorCapabilities.MATERIALIZED_VIEW_GRACE_PERIOD;
import static io.trino.spi.connector.ConnectorCapabilities.MATERIALIZED_VIEW_WHEN_STALE_BEHAVIOR;
import static io.trino.spi.connector.ConnectorCapabilities.NOT_NULL_COLUMN_CONSTRAINT;

/// Hands Trino what the features have registered through [Extensions].
public record SeracConnector(
        LifeCycleManager lifeCycle,
        Transactions transactions,
        Provider<SeracMetadata> metadata,
        SplitRouter splits,
        PageSourceRouter pageSources,
        PartitioningRouter partitionings,
        Extensions.Registered registered)
        implements Connector
{
    private static final ClassLoader CLASS_LOADER = SeracConnector.class.getClassLoader();

    @Inject
    public SeracConnector {}

    @Override
    public ConnectorTransactionHandle beginTransaction(IsolationLevel isolationLevel, boolean readOnly, boolean autoCommit)
    {
        IsolationLevel.checkConnectorSupports(IsolationLevel.SERIALIZABLE, isolationLevel);
        SeracMetadata created = metadata.get();
        return transactions.begin(created.transaction(), new ClassLoaderSafeConnectorMetadata(created, CLASS_LOADER));
    }

    @Override
    public ConnectorMetadata getMetadata(ConnectorSession session, ConnectorTransactionHandle transaction)
    {
        return transactions.metadata(transaction);
    }

    @Override
    public void commit(ConnectorTransactionHandle transaction)
    {
        transactions.end(transaction);
    }

    @Override
    public void rollback(ConnectorTransactionHandle transaction)
    {
        try (ThreadContextClassLoader _ = new ThreadContextClassLoader(CLASS_LOADER)) {
            transactions.end(transaction).rollBack();
        }
    }

    @Override
    public ConnectorSplitManager getSplitManager()
    {
        return new ClassLoaderSafeConnectorSplitManager(splits, CLASS_LOADER);
    }

    @Override
    public ConnectorPageSourceProviderFactory getPageSourceProviderFactory()
    {
        return () -> new ClassLoaderSafeConnectorPageSourceProvider(pageSources.createPageSourceProvider(), CLASS_LOADER);
    }

    @Override
    public ConnectorPageSinkProvider getPageSinkProvider()
    {
        return new ClassLoaderSafeConnectorPageSinkProvider(registered.pageSinks().orElseThrow(UnsupportedOperationException::new), CLASS_LOADER);
    }

    @Override
    public ConnectorNodePartitioningProvider getNodePartitioningProvider()
    {
        return new ClassLoaderSafeNodePartitioningProvider(partitionings, CLASS_LOADER);
    }

    /// Without one, Trino uses its system access control and system roles.
    @Override
    public ConnectorAccessControl getAccessControl()
    {
        return registered.accessControl().orElseThrow(UnsupportedOperationException::new);
    }

    @Override
    public Set<SystemTable> getSystemTables()
    {
        return registered.systemTables();
    }

    @Override
    public Optional<FunctionProvider> getFunctionProvider()
    {
        return registered.functions();
    }

    @Override
    public Set<Procedure> getProcedures()
    {
        return registered.procedures();
    }

    @Override
    public Set<TableProcedureMetadata> getTableProcedures()
    {
        return registered.tableProcedures();
    }

    @Override
    public Set<ConnectorTableFunction> getTableFunctions()
    {
        return registered.tableFunctions();
    }

    @Override
    public List<PropertyMetadata<?>> getSessionProperties()
    {
        return registered.properties(Properties::session);
    }

    @Override
    public List<PropertyMetadata<?>> getSchemaProperties()
    {
        return registered.properties(Properties::schema);
    }

    @Override
    public List<PropertyMetadata<?>> getTableProperties()
    {
        return registered.properties(Properties::table);
    }

    @Override
    public List<PropertyMetadata<?>> getViewProperties()
    {
        return registered.properties(Properties::view);
    }

    @Override
    public List<PropertyMetadata<?>> getMaterializedViewProperties()
    {
        return registered.properties(Properties::materializedView);
    }

    @Override
    public List<PropertyMetadata<?>> getAnalyzeProperties()
    {
        return registered.properties(Properties::analyze);
    }

    @Override
    public Set<ConnectorCapabilities> getCapabilities()
    {
        return Set.of(NOT_NULL_COLUMN_CONSTRAINT, DEFAULT_COLUMN_VALUE, MATERIALIZED_VIEW_GRACE_PERIOD, MATERIALIZED_VIEW_WHEN_STALE_BEHAVIOR);
    }

    @Override
    public void shutdown()
    {
        lifeCycle.stop();
    }
}
