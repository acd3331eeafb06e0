package io.serac.benchmark.query;

import java.util.List;
import java.util.Optional;

/// One timed statement.
///
/// @param write present if the statement changes a table named `target`
record Workload(String shape, String name, Dataset dataset, String sql, Optional<Write> write)
{
    /// @param preparation untimed statements that come before each run, when there is no such table
    /// @param check a query whose answer shows what was written
    record Write(List<String> preparation, String check) {}

    /// @param sql names the table as `{table}`
    static Workload read(String shape, String name, Dataset dataset, String sql)
    {
        return new Workload(shape, name, dataset, sql.replace("{table}", dataset.table()), Optional.empty());
    }

    /// Metadata tables have a dollar sign in their names.
    boolean isPlainScan()
    {
        return dataset.plainFiles() && write.isEmpty() && !sql.contains("$");
    }

    String label()
    {
        return shape + ": " + name;
    }
}
