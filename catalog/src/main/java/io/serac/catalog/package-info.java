/// Finds tables and commits to them.
///
/// - [CatalogModule] binds [SeracCatalog], which serves the coordinator, and [StorageFactory], which serves every node.
/// - A [CatalogTable] is one version of a table. Its [TableStorage] travels in handles and opens as a [Storage],
///   which turns the paths that metadata records into places that can be read. [Locations] compares paths.
/// - [StorageRights] keeps shared caches from answering a user whom the store would refuse.
/// - [CatalogErrors] turns failures into coded errors.
/// - `backend` holds what the catalog types share, and each other subpackage adapts one type.
package io.serac.catalog;
