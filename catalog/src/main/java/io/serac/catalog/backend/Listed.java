package io.serac.catalog.backend;

import io.serac.catalog.Locations;
import io.serac.catalog.RelationKind;

import java.util.Optional;

/// A name in a listing, as the catalog spells it.
///
/// @param metadataFile where the name pointed, if the catalog says so when it lists
public record Listed(ObjectName name, RelationKind kind, Optional<String> metadataFile)
{
    public Listed(ObjectName name, ObjectKind kind, Optional<String> metadataFile)
    {
        this(name, kind == ObjectKind.TABLE ? RelationKind.TABLE : RelationKind.VIEW, metadataFile);
    }

    /// Equal for two listings only if the metadata is. Empty when that cannot be told without reading it.
    public Optional<String> version()
    {
        return metadataFile.filter(Locations::hasUniqueName);
    }
}
