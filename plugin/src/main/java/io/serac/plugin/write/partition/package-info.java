/// Divides rows by partition. [Partitioner] groups a page's rows by a spec, and [WritePartitioning] has the engine
/// send the rows of a partition to one writer.
package io.serac.plugin.write.partition;
