/// SQL timed beside the bundled connector.
///
/// [QueryBenchmark] has each [Dataset] written, gives each of the [Workloads] to a [Race] between [Engine]s, and hands
/// the [Result]s to [Report] and [Chart]. [SavedTable] undoes what a workload changes. [SlowStore] stands in for S3,
/// and each [Catalog] starts its own server.
package io.serac.benchmark.query;
