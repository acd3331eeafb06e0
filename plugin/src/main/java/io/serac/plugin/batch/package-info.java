/// What ORC and Avro files share: a format hands out [io.serac.plugin.batch.Batches] of stored columns, and
/// [io.serac.plugin.batch.BatchReader] adds deletes, the filter, constants and row positions.
///
/// Both formats describe their schemas, and are asked for columns, in the terms of the Parquet reader. So one set of rules finds a table's columns in all three.
/// All three are written through [io.serac.plugin.batch.FormatWriter].
package io.serac.plugin.batch;
