/// JMH benchmarks of the reader, the writer and the planner, through their public interfaces and without a server.
package io.serac.benchmark.kernel;
