/// What the catalog types share.
///
/// A [CatalogBackend] is one catalog type, and gives a [TableEntry] for each table. The types that only keep a
/// pointer to a metadata file implement the smaller [Metastore], which [MetastoreBackend] completes.
/// [MetadataFiles] reads and encodes metadata files, and [MetadataCache] keeps them parsed.
package io.serac.catalog.backend;
