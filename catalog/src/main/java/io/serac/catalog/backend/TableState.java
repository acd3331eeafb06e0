package io.serac.catalog.backend;

import io.serac.catalog.TableStorage;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorTableCredentials;
import io.trino.spi.connector.SchemaTableName;
import org.apache.iceberg.TableMetadata;

import java.util.Optional;

import static io.serac.common.SeracErrorCode.ICEBERG_UNSAFE_OPERATION;

public record TableState(TableMetadata metadata, TableStorage storage, Optional<ConnectorTableCredentials> credentials)
{
    public static TableState of(TableMetadata metadata)
    {
        return new TableState(metadata, TableStorage.of(metadata), Optional.empty());
    }

    public void checkWritable(SchemaTableName name)
    {
        if (storage.move().isPresent()) {
            throw new TrinoException(ICEBERG_UNSAFE_OPERATION, ("Table %s is read-only because it was moved or copied: it is at %s, but its metadata records the location %s, " +
                    "whose files a change could damage. To get a writable table, copy it with CREATE TABLE AS").formatted(name, storage.location(), metadata.location()));
        }
    }
}
