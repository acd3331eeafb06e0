/// Rewrites data files and manifests.
///
/// [Optimize] has [FileGroups] deal the chosen files into groups, each a split. A worker's [RewritePageSource] reads a group
/// and writes its replacement, so no row crosses the network. [RewriteCommits] swaps the files in one snapshot.
package io.serac.plugin.maintenance.rewrite;
