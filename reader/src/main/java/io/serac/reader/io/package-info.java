/// Fetches a file's bytes, and words its failures.
///
/// [io.serac.reader.io.FileInput] reads ranges, or a small file whole. [io.serac.reader.io.PlannedInput] serves ranges
/// that were merged and fetched ahead. [io.serac.reader.io.DataException] is what the layers above throw at bad bytes.
package io.serac.reader.io;
