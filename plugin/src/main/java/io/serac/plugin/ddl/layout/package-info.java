/// Partitioning and sort orders, to and from their text. Both are made of [Term]s.
package io.serac.plugin.ddl.layout;
