package io.serac.plugin.inspect;

import com.fasterxml.jackson.core.JsonGenerator;
import com.google.common.collect.ImmutableMap;
import io.serac.planner.manifest.ColumnMetrics;
import io.serac.planner.manifest.ColumnMetrics.Count;
import io.serac.planner.manifest.Longs;
import io.serac.planner.manifest.Manifest.MetricsMap;
import io.serac.planner.schema.IcebergTypes;
import io.serac.planner.schema.Values;
import io.serac.plugin.inspect.Listing.Field;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.MapValueBuilder;
import io.trino.spi.type.MapType;
import io.trino.spi.type.RowType;
import io.trino.spi.type.StandardTypes;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeDescriptor;
import org.apache.iceberg.SingleValueParser;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.util.JsonUtil;
import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.IntegerType.INTEGER;
import static io.trino.spi.type.TypeUtils.readNativeValue;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.Comparator.comparing;
import static java.util.Locale.ENGLISH;

/// The columns of `$files` and `$entries` that show column metrics.
final class MetricFields
{
    private static final Map<MetricsMap, Count> COUNTS = ImmutableMap.of(
            MetricsMap.COLUMN_SIZES, Count.BYTES,
            MetricsMap.VALUE_COUNTS, Count.VALUES,
            MetricsMap.NULL_VALUE_COUNTS, Count.NULLS,
            MetricsMap.NAN_VALUE_COUNTS, Count.NANS);
    private static final Map<String, Count> READABLE_COUNTS = ImmutableMap.of(
            "column_size", Count.BYTES,
            "value_count", Count.VALUES,
            "null_value_count", Count.NULLS,
            "nan_value_count", Count.NANS);
    private static final List<MetricsMap> BOUNDS = List.of(MetricsMap.LOWER_BOUNDS, MetricsMap.UPPER_BOUNDS);

    private final InspectedTable table;
    private final MetricColumns columns;
    private final List<org.apache.iceberg.types.Type> icebergTypes;

    private interface MapValue
    {
        /// Writes nothing, and returns false, if the file has no value for the column.
        boolean write(ListedFile file, int column, BlockBuilder values);
    }

    MetricFields(InspectedTable table, MetricColumns columns)
    {
        this.table = table;
        this.columns = columns;
        icebergTypes = columns.all().stream().map(column -> IcebergTypes.primitiveToIceberg(column.type()).orElseThrow()).toList();
    }

    /// Maps from field id to count.
    List<Field<ListedFile>> counts()
    {
        return COUNTS.entrySet().stream()
                .map(kind -> map(kind.getKey(), BIGINT, (file, column, values) -> {
                    long count = file.metrics().get(column).count(kind.getValue(), file.index());
                    if (count != Longs.ABSENT) {
                        BIGINT.writeLong(values, count);
                    }
                    return count != Longs.ABSENT;
                }))
                .toList();
    }

    /// Rows whose fields are named by id and have the columns' own types.
    List<Field<ListedFile>> typedBounds()
    {
        if (columns.current() == 0) {
            return List.of();
        }
        RowType type = RowType.from(columns.inSchema().stream().map(column -> RowType.field(Integer.toString(column.id()), column.type())).toList());
        return BOUNDS.stream().map(side -> ofMap(side, type, file -> file.bounds(side == MetricsMap.UPPER_BOUNDS))).toList();
    }

    /// Maps from field id to text.
    List<Field<ListedFile>> textBounds()
    {
        return BOUNDS.stream()
                .map(side -> map(side, VARCHAR, (file, column, values) -> {
                    Object bound = bound(file, column, side);
                    if (bound != null) {
                        VARCHAR.writeString(values, Transforms.identity().toHumanString(icebergTypes.get(column), bound));
                    }
                    return bound != null;
                }))
                .toList();
    }

    Field<ListedFile> readable()
    {
        List<Integer> byName = IntStream.range(0, columns.current()).boxed().sorted(comparing(column -> columns.all().get(column).name())).toList();
        return Field.ofMetrics("readable_metrics", table.typeManager().getType(new TypeDescriptor(StandardTypes.JSON)), file -> utf8Slice(JsonUtil.generate(
                json -> {
                    json.writeStartObject();
                    for (int column : byName) {
                        writeReadable(file, column, json);
                    }
                    json.writeEndObject();
                },
                false)));
    }

    private void writeReadable(ListedFile file, int column, JsonGenerator json)
            throws IOException
    {
        json.writeObjectFieldStart(columns.all().get(column).name());
        for (Map.Entry<String, Count> kind : READABLE_COUNTS.entrySet()) {
            long count = file.metrics().get(column).count(kind.getValue(), file.index());
            if (count == Longs.ABSENT) {
                json.writeNullField(kind.getKey());
            }
            else {
                json.writeNumberField(kind.getKey(), count);
            }
        }
        for (MetricsMap side : BOUNDS) {
            json.writeFieldName(side == MetricsMap.LOWER_BOUNDS ? "lower_bound" : "upper_bound");
            SingleValueParser.toJson(icebergTypes.get(column), bound(file, column, side), json);
        }
        json.writeEndObject();
    }

    /// In Iceberg's representation.
    private @Nullable Object bound(ListedFile file, int column, MetricsMap side)
    {
        Type type = columns.all().get(column).type();
        ColumnMetrics metrics = file.metrics().get(column);
        Object value = readNativeValue(type, side == MetricsMap.LOWER_BOUNDS ? metrics.lowerBounds() : metrics.upperBounds(), file.index());
        return value == null ? null : Values.toIceberg(type, value);
    }

    private Field<ListedFile> map(MetricsMap map, Type valueType, MapValue value)
    {
        MapType type = table.mapType(INTEGER, valueType);
        return ofMap(map, type, file -> MapValueBuilder.buildMapValue(type, columns.current(), (keys, values) -> {
            for (int column = 0; column < columns.all().size(); column++) {
                if (value.write(file, column, values)) {
                    INTEGER.writeInt(keys, columns.all().get(column).id());
                }
            }
        }));
    }

    private static Field<ListedFile> ofMap(MetricsMap map, Type type, Function<ListedFile, Object> value)
    {
        return Field.ofMetrics(map.name().toLowerCase(ENGLISH), type, file -> file.manifest().has(map, file.index()) ? value.apply(file) : null);
    }
}
