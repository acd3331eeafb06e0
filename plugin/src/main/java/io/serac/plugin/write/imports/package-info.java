/// Adds files that exist already to a table. [AddFiles] is the procedure, [HiveFolders] finds the files and their
/// partitions, and [FileInspector] checks that the table can read them.
package io.serac.plugin.write.imports;
