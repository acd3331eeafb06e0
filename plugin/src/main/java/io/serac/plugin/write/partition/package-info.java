/// Iceberg's transforms over Trino blocks. [PartitionTransform] computes one, [Partitioner] groups a page's rows
/// by all of a spec's, and [WritePartitioning] has the engine send the rows of a partition to one writer.
package io.serac.plugin.write.partition;
