/// Finds a table at a version, and describes its columns and properties.
package io.serac.plugin.table;
