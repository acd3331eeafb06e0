package io.serac.plugin.inspect;

/// Whose manifests a metadata table reads.
enum Reach
{
    CURRENT, ALL_SNAPSHOTS
}
