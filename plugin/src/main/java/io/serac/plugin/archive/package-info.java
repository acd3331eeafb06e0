/// Moves a table's data files between S3's storage classes. Paths stay the same, so nothing is committed.
///
/// [ArchiveFiles] and [RestoreFiles] are the procedures and [ArchiveStatusFunction] reports. All three work through
/// [S3Objects], which [S3Clients] opens for one statement.
package io.serac.plugin.archive;
