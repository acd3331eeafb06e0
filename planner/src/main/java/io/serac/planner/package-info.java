/// A snapshot and a filter in; the files to read, their deletes and their leftover filters out.
///
/// [io.serac.planner.ScanPlanner] is the way in. `manifest` decodes and caches manifests, `prune` tests filters
/// against them, `summary` answers questions from them, and `split` deals the files out to workers.
package io.serac.planner;
