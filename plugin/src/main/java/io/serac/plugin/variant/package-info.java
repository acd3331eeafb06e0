/// The variant type as files store it: a struct of metadata and a value, parts of which Parquet may shred into typed columns.
package io.serac.plugin.variant;
