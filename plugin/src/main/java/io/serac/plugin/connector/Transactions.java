package io.serac.plugin.connector;

import io.trino.spi.connector.ConnectorMetadata;
import io.trino.spi.connector.ConnectorTransactionHandle;
import org.jspecify.annotations.Nullable;

import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

import static java.util.Objects.requireNonNull;

/// The transactions that are open on the coordinator.
public final class Transactions
{
    public record Handle(String id)
            implements ConnectorTransactionHandle {}

    private record Open(TransactionState state, ConnectorMetadata metadata) {}

    private final Map<ConnectorTransactionHandle, Open> open = new ConcurrentHashMap<>();

    public ConnectorTransactionHandle begin(TransactionState state, ConnectorMetadata metadata)
    {
        Handle handle = new Handle(UUID.randomUUID().toString());
        open.put(handle, new Open(state, metadata));
        return handle;
    }

    public TransactionState state(ConnectorTransactionHandle handle)
    {
        return found(open.get(handle)).state();
    }

    public ConnectorMetadata metadata(ConnectorTransactionHandle handle)
    {
        return found(open.get(handle)).metadata();
    }

    public TransactionState end(ConnectorTransactionHandle handle)
    {
        return found(open.remove(handle)).state();
    }

    private static Open found(@Nullable Open transaction)
    {
        return requireNonNull(transaction, "the transaction has ended");
    }
}
