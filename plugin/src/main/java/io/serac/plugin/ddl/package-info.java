/// Schemas, and the definitions of tables and views.
package io.serac.plugin.ddl;
