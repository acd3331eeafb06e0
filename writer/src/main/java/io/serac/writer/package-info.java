/// Writes Trino pages as Parquet files. Start at [io.serac.writer.ParquetFileWriter].
///
/// A batch of rows passes through three stages:
/// - `Shredder` flattens a column's blocks into levels and a `Selection` of non-null values for each leaf.
/// - `ValueEncoder`s (numbers, binaries, booleans) gather a page of values, find its bounds and encode it.
/// - `ChunkWriter` cuts, compresses and indexes the pages of one leaf in one row group.
///
/// `LeafLayout` and `SchemaNode` map Trino's types to Parquet's. `DictionaryPolicy` and `ZstdTuner` hold the
/// choices that trade time for size.
package io.serac.writer;
