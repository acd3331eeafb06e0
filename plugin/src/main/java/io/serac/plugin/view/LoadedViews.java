package io.serac.plugin.view;

import io.serac.catalog.SeracCatalog;
import io.serac.plugin.connector.TransactionState;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;
import org.apache.iceberg.view.ViewMetadata;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/// One transaction's views. It sees each at one version, however often it asks.
public final class LoadedViews
{
    private final SeracCatalog catalog;
    private final TransactionState transaction;
    private final Map<SchemaTableName, Optional<ViewMetadata>> loaded = new ConcurrentHashMap<>();
    private final Map<SchemaTableName, ViewMetadata> resolved = new ConcurrentHashMap<>();

    private LoadedViews(SeracCatalog catalog, TransactionState transaction)
    {
        this.catalog = catalog;
        this.transaction = transaction;
    }

    public static LoadedViews of(SeracCatalog catalog, TransactionState transaction)
    {
        return transaction.attachment(LoadedViews.class, () -> new LoadedViews(catalog, transaction));
    }

    public Optional<ViewMetadata> find(ConnectorSession session, SchemaTableName name)
    {
        return loaded.computeIfAbsent(name, _ -> catalog.loadView(session, name));
    }

    /// For a name that a statement uses. Trino asks whether each is a view before it asks for the table,
    /// so loading the table first saves most queries a call to the catalog.
    public Optional<ViewMetadata> resolve(ConnectorSession session, SchemaTableName name)
    {
        Optional<ViewMetadata> view = !loaded.containsKey(name) && isTable(session, name) ? Optional.empty() : find(session, name);
        view.ifPresent(found -> resolved.put(name, found));
        return view;
    }

    /// The views that the transaction's statements have used, directly or through other views.
    public Map<SchemaTableName, ViewMetadata> resolved()
    {
        return Map.copyOf(resolved);
    }

    private boolean isTable(ConnectorSession session, SchemaTableName name)
    {
        try {
            return transaction.findTable(session, name).isPresent();
        }
        catch (TrinoException _) {
            // The request for the table will report it
            return false;
        }
    }
}
