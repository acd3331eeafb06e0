package io.serac.reader;

import java.util.Optional;
import java.util.concurrent.Executor;

/// @param prefetchExecutor present for object stores, where ranges are merged and fetched ahead; without it only the needed pages are read
/// @param useStatistics whether to prune by statistics, page indexes and dictionaries
public record ReadOptions(Optional<Executor> prefetchExecutor, BufferPool buffers, boolean useStatistics, boolean useBloomFilters) {}
