package io.serac.plugin.execute;

import io.serac.catalog.CatalogTable;
import io.serac.plugin.connector.TransactionState;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.RetryMode;

import java.util.Map;
import java.util.Optional;

import static io.trino.spi.StandardErrorCode.INVALID_PROCEDURE_ARGUMENT;

/// One call of a [TableProcedure].
///
/// @param procedure the name that the user gave
/// @param arguments decoded, with defaults filled in
public record Invocation(ConnectorSession session, TransactionState transaction, String procedure, CatalogTable table, Map<String, Object> arguments, RetryMode retryMode)
{
    public <T> Optional<T> optional(String name, Class<T> type)
    {
        return Optional.ofNullable(type.cast(arguments.get(name)));
    }

    public <T> T required(String name, Class<T> type)
    {
        return optional(name, type).orElseThrow(() -> new TrinoException(INVALID_PROCEDURE_ARGUMENT, "Required procedure argument '%s' is missing".formatted(name)));
    }
}
