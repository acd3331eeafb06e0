/// What the Parquet reader and writer share.
///
/// - [io.serac.format.PageCompressor] and [io.serac.format.PageDecompressor]: the codecs, with contexts that outlive a page.
/// - [io.serac.format.SplitBlockBloomFilter]: Parquet's bloom filter, and the hashes of values that it takes.
/// - [io.serac.format.PageHeaderChecks]: cover what Parquet's page checksum does not.
/// - [io.serac.format.ParquetLimits]: the largest footer, schema and page.
package io.serac.format;
