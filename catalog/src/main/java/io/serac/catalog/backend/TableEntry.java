package io.serac.catalog.backend;

import io.serac.catalog.TableDefinition;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

import java.util.Optional;

/// One user's link to one table name in a catalog.
public interface TableEntry
{
    Optional<TableState> load();

    /// Prepares a new table without making it visible.
    TableState stage(TableDefinition definition);

    default TableMetadata stageReplacement(TableMetadata current, TableDefinition definition)
    {
        return current.buildReplacement(definition.schema(), definition.spec(), definition.sortOrder(), current.location(), definition.properties());
    }

    /// Throws `CommitFailedException` when `base` is no longer current, and `CommitStateUnknownException`
    /// when the commit may have happened. Any other exception promises that it did not.
    ///
    /// @param base null to create the table
    TableState commit(@Nullable TableMetadata base, TableMetadata updated);

    /// False when the catalog's server writes them, and so is the one to delete them.
    default boolean writesMetadataFiles()
    {
        return true;
    }
}
