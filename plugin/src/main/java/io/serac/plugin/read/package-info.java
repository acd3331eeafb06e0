/// Reads a scan's files on a worker.
///
/// [io.serac.plugin.read.FileReader] reads any one file by Iceberg's rules for finding columns.
/// [io.serac.plugin.read.TableReader] adds what makes it a table's data: partition values, hidden columns and deletes.
package io.serac.plugin.read;
