/// Metadata tables, such as `"t$files"`.
///
/// [io.serac.plugin.inspect.MetadataTables] knows them by name. Each is a [io.serac.plugin.inspect.Listing] of fields over rows:
/// `HistoryListings` from the metadata file, `ManifestListings` from manifest lists, and `FileListings` and `SummaryListings` from manifests.
package io.serac.plugin.inspect;
