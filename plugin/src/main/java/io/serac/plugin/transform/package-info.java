/// Iceberg's partition transforms over Trino blocks, for writers and for bucketed joins.
package io.serac.plugin.transform;
