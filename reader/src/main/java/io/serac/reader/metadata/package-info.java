/// Parses Parquet's Thrift structures with [io.serac.reader.metadata.ThriftReader], keeping only what reading needs.
///
/// A footer is scanned once for its schema and the places of its column chunks. A chunk's metadata is parsed when its column is read.
/// The numbers in the `switch` statements are the field ids of `parquet.thrift`.
package io.serac.reader.metadata;
