package io.serac.plugin.connector;

import com.google.inject.Inject;
import io.airlift.log.Logger;
import io.serac.catalog.CatalogTable;
import io.serac.catalog.SeracCatalog;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.TableNotFoundException;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;

/// What one transaction remembers. It sees each table at one version, however often it asks.
public final class TransactionState
{
    private static final Logger log = Logger.get(TransactionState.class);

    private final SeracCatalog catalog;
    private final Map<SchemaTableName, CatalogTable> tables = new ConcurrentHashMap<>();
    private final Map<Class<?>, Object> attachments = new ConcurrentHashMap<>();
    private final List<Runnable> rollbackActions = new CopyOnWriteArrayList<>();

    @Inject
    public TransactionState(SeracCatalog catalog)
    {
        this.catalog = catalog;
    }

    public Optional<CatalogTable> findTable(ConnectorSession session, SchemaTableName name)
    {
        return Optional.ofNullable(tables.computeIfAbsent(name, _ -> catalog.loadTable(session, name).orElse(null)));
    }

    public CatalogTable table(ConnectorSession session, SchemaTableName name)
    {
        return findTable(session, name).orElseThrow(() -> new TableNotFoundException(name));
    }

    /// Makes the next request load the table again, after this transaction has changed it.
    public void forget(SchemaTableName name)
    {
        tables.remove(name);
    }

    /// A feature's own state for this transaction.
    public <T> T attachment(Class<T> type, Supplier<T> initial)
    {
        return type.cast(attachments.computeIfAbsent(type, _ -> initial.get()));
    }

    public void onRollback(Runnable action)
    {
        rollbackActions.add(action);
    }

    public void rollBack()
    {
        for (Runnable action : rollbackActions) {
            try {
                action.run();
            }
            catch (RuntimeException e) {
                log.warn(e, "Could not clean up after a failed statement");
            }
        }
    }
}
