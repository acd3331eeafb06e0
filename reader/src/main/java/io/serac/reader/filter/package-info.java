/// Applies a filter to one row group.
///
/// The [io.serac.reader.filter.FilterBinder] drops what the chunks' statistics decide, and leaves a tree of
/// [io.serac.reader.filter.RowFilter]s. The tree prunes further by bloom filters, page indexes and dictionaries, and then narrows
/// the selection of each batch.
package io.serac.reader.filter;
