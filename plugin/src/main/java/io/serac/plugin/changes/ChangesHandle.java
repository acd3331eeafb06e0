package io.serac.plugin.changes;

import io.serac.planner.schema.Column;
import io.serac.plugin.inspect.FunctionScan;
import io.serac.plugin.table.TableVersion;

import java.util.List;
import java.util.stream.Stream;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.IntegerType.INTEGER;
import static io.trino.spi.type.TimestampWithTimeZoneType.TIMESTAMP_TZ_MILLIS;
import static io.trino.spi.type.VarcharType.VARCHAR;

/// The changes after snapshot `start`, up to and including that of `version`, in that version's schema.
public record ChangesHandle(TableVersion version, long start, List<Column> tableColumns)
        implements FunctionScan
{
    static final List<Column> CHANGE_COLUMNS = List.of(
            HistoryFunction.resultColumn(0, "_change_type", VARCHAR),
            HistoryFunction.resultColumn(1, "_change_version_id", BIGINT),
            HistoryFunction.resultColumn(2, "_change_timestamp", TIMESTAMP_TZ_MILLIS),
            HistoryFunction.resultColumn(3, "_change_ordinal", INTEGER));

    @Override
    public List<Column> columns()
    {
        return Stream.concat(tableColumns.stream(), CHANGE_COLUMNS.stream()).toList();
    }

    @Override
    public String toString()
    {
        return "changes of %s since %s".formatted(version, start);
    }
}
