/// Keeps tables in shape. `rewrite` compacts data files and manifests, `cleanup` deletes files,
/// and this package moves a table through its history ([Rollback]) and ages its partitions out ([TimeToLive]).
package io.serac.plugin.maintenance;
