/// Columns: their types ([ColumnTypes]), defaults ([DefaultValues]), names ([Fields]) and evolution ([SchemaChanges]).
package io.serac.plugin.ddl.column;
