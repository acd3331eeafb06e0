/// Distinct counts, as theta sketches in Puffin files. Writers fill a [DistinctSketch] for each column, `ANALYZE`
/// has the engine do so through [SketchAggregation], and [StatisticsFiles] stores the result.
package io.serac.plugin.write.statistics;
