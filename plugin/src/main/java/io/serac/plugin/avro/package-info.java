/// Avro data and delete files.
///
/// [io.serac.plugin.avro.AvroFile] reads them straight into blocks: [io.serac.plugin.avro.AvroContainer] finds and decompresses
/// the file's blocks, [io.serac.plugin.avro.FieldLocator] notes where each wanted field starts in each record, and
/// [io.serac.plugin.avro.ValueDecoder] decodes a column from there, for the rows that turn out to be needed.
package io.serac.plugin.avro;
