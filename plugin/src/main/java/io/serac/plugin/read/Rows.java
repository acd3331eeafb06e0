package io.serac.plugin.read;

import io.serac.common.filter.Filter;
import io.serac.planner.schema.Column;
import io.trino.spi.connector.SourcePage;
import org.jspecify.annotations.Nullable;

import java.util.function.Consumer;

/// The pages of one file.
public interface Rows
        extends AutoCloseable
{
    /// Null at the end, or to give the thread back after a stretch without a match. A page can load its blocks until the next call.
    @Nullable SourcePage next();

    boolean isFinished();

    /// Says that rows which fail the filter are not needed. They may come all the same, and those ruled out earlier may not come back.
    void advise(Filter<Column> filter);

    long retainedBytes();

    ReadCosts costs();

    @Override
    void close();

    /// Reads to the end and closes.
    default void drain(Consumer<SourcePage> consumer)
    {
        try (this) {
            while (!isFinished()) {
                SourcePage page = next();
                if (page != null) {
                    consumer.accept(page);
                }
            }
        }
    }
}
