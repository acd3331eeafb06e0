/// Decodes manifest lists and manifests into columns, and keeps them in a cache bounded by bytes.
///
/// Pruning, statistics, splits and metadata tables all read the same [io.serac.planner.manifest.Manifest].
package io.serac.planner.manifest;
