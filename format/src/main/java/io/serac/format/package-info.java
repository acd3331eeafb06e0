/// What the Parquet reader and writer share.
///
/// - [io.serac.format.PageCompressor] and [io.serac.format.PageDecompressor]: the codecs, with contexts that outlive a page.
/// - [io.serac.format.SplitBlockBloomFilter]: Parquet's bloom filter, and the hashes of values that it takes.
package io.serac.format;
