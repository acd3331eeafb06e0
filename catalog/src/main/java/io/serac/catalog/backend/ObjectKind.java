package io.serac.catalog.backend;

import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;

public enum ObjectKind
{
    TABLE,
    VIEW;

    public TrinoException alreadyExists(Object name)
    {
        return switch (this) {
            case TABLE -> new TrinoException(StandardErrorCode.TABLE_ALREADY_EXISTS, "Table already exists: " + name);
            case VIEW -> new TrinoException(StandardErrorCode.ALREADY_EXISTS, "View already exists: " + name);
        };
    }
}
