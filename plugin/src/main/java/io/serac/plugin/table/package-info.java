/// Finds a table at a version, and describes its columns.
package io.serac.plugin.table;
