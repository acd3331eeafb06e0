/// What manifests can say about a scan without its data: statistics for the optimizer, aggregates, and the files that can hold the top rows.
package io.serac.planner.summary;
