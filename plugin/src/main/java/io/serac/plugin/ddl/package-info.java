/// Schemas and the definitions of tables. [TableDefinitions] translates a whole definition, from the parts in
/// `column`, `layout` and `property`, which also hold the statements that change each part.
package io.serac.plugin.ddl;
