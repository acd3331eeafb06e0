/// Geometry and geography values. Their Trino types come from Trino's geospatial plugin.
package io.serac.plugin.spatial;
