/// Runs `ALTER TABLE t EXECUTE name(...)`. A feature implements [TableProcedure] and binds it with [TableProcedures#bind].
package io.serac.plugin.execute;
