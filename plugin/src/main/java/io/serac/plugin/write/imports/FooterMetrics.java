package io.serac.plugin.write.imports;

import io.serac.planner.manifest.Bounds;
import io.serac.planner.schema.Column;
import io.serac.planner.schema.IcebergTypes;
import io.serac.planner.schema.Values;
import io.serac.plugin.read.OpenFile;
import io.serac.reader.ChunkStatistics;
import io.serac.writer.WrittenFile.ColumnMetrics;
import io.trino.spi.type.Type;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

import static io.trino.spi.type.TypeUtils.readNativeValue;

/// The metrics of a file that something else wrote, as far as its footer tells them.
final class FooterMetrics
{
    private static final long UNKNOWN = -1;

    private FooterMetrics() {}

    /// By field id.
    static Map<Integer, ColumnMetrics> of(OpenFile file, List<Column> columns)
    {
        Map<Integer, ColumnMetrics> metrics = new HashMap<>();
        for (Column column : columns) {
            List<ChunkStatistics> chunks = file.statistics(column);
            if (!chunks.isEmpty()) {
                metrics.put(column.id(), merge(column.type(), chunks));
            }
        }
        return metrics;
    }

    private static ColumnMetrics merge(Type type, List<ChunkStatistics> chunks)
    {
        Bounds bounds = chunks.stream().map(chunk -> bounds(type, chunk)).reduce((left, right) -> left.union(right, Values.order(type))).orElseThrow();
        return new ColumnMetrics(
                type,
                chunks.stream().mapToLong(ChunkStatistics::bytes).sum(),
                chunks.stream().mapToLong(ChunkStatistics::valueCount).sum(),
                chunks.stream().anyMatch(chunk -> chunk.nullCount() < 0) ? UNKNOWN : chunks.stream().mapToLong(ChunkStatistics::nullCount).sum(),
                UNKNOWN,
                Optional.ofNullable(bounds.low()).map(value -> signedZero(type, value, -0.0)),
                Optional.ofNullable(bounds.high()).map(value -> signedZero(type, value, 0.0)));
    }

    private static Bounds bounds(Type type, ChunkStatistics chunk)
    {
        if (chunk.nullCount() == chunk.valueCount()) {
            return Bounds.ONLY_NULL;
        }
        Object low = chunk.bounds() == null ? null : readNativeValue(type, chunk.bounds(), 0);
        Object high = chunk.bounds() == null ? null : readNativeValue(type, chunk.bounds(), 1);
        return Bounds.usable(type, low, high) ? Bounds.between(low, high) : Bounds.UNKNOWN;
    }

    /// Iceberg tells the two zeros apart, and not every writer of Parquet does.
    private static Object signedZero(Type type, Object value, double zero)
    {
        return IcebergTypes.isFloatingPoint(type) && Values.order(type).compare(value, Values.fromIceberg(type, zero)) == 0 ? Values.fromIceberg(type, zero) : value;
    }
}
