/// Reads Parquet files into Trino pages. This package is the whole API, and knows nothing of Iceberg.
///
/// Open a [io.serac.reader.ParquetFile], read its [io.serac.reader.ParquetFooter], describe the wanted
/// [io.serac.reader.FileField]s as [io.serac.reader.Projection]s in a [io.serac.reader.ReadRequest], and drain the
/// [io.serac.reader.RowReader].
///
/// Behind it, from the top: `scan` walks row groups in batches, `filter` prunes and tests rows with the matchers of `match`,
/// `column` builds blocks, `page` finds and loads pages, `decode` holds the kernels, `metadata` parses Thrift, and `io` fetches bytes.
package io.serac.reader;
