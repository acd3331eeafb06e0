package io.serac.catalog.backend;

import io.trino.spi.connector.ConnectorSession;

import java.util.Map;
import java.util.Optional;

/// A catalog that keeps, for each name, the location of the current metadata file.
public interface Metastore
        extends Directory
{
    /// Where tables go when their namespace has no location.
    Optional<String> defaultNamespaceLocation(String namespace);

    /// Properties for a new table that does not set them itself.
    default Map<String, String> tableDefaults()
    {
        return Map.of();
    }

    Optional<String> metadataLocation(ConnectorSession session, ObjectName name, ObjectKind kind);

    /// Atomically points the name at `next`, if it now points at `expected`, or is unused and nothing is expected.
    /// An exception leaves the outcome unknown, unless it is one of Iceberg's `CleanableFailure`s.
    ///
    /// @return false when the name points elsewhere
    boolean swap(ConnectorSession session, ObjectName name, Optional<String> expected, StoredMetadata next);
}
