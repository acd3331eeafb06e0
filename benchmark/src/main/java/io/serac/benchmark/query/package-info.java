/// SQL timed through JDBC.
///
/// [QueryBenchmark] has each [Dataset] written, gives each of the [Workloads] to a [Race] between [Engine]s, and hands
/// the [Result]s to [Report] and [Chart]. [SlowStore] stands in for S3.
package io.serac.benchmark.query;
