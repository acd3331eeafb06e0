/// Plans scans on the coordinator: what is pushed down, statistics, and splits. Workers read them in [io.serac.plugin.read].
package io.serac.plugin.scan;
