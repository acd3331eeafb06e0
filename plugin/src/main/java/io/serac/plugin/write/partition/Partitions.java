package io.serac.plugin.write.partition;

import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.serac.planner.schema.IcebergTypes;
import io.serac.planner.schema.Layout;
import io.serac.planner.schema.Partition;
import io.serac.planner.schema.Values;
import io.trino.spi.TrinoException;
import io.trino.spi.type.Type;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Conversions;
import org.jspecify.annotations.Nullable;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;

/// Converts partition tuples between the planner's form, Iceberg's, and bytes.
public final class Partitions
{
    private Partitions() {}

    /// The planner's form of a Trino native value.
    public static @Nullable Object stored(Type type, @Nullable Object value)
    {
        if (value == null) {
            return null;
        }
        if (value instanceof Slice bytes) {
            return bytes.copy();
        }
        return switch (Values.toIceberg(type, value)) {
            case BigDecimal decimal -> decimal.unscaledValue();
            case Integer number -> (Object) number.longValue();
            case Float number -> (Object) number.doubleValue();
            case Object other -> other;
        };
    }

    public static StructLike toIceberg(Partition partition, TableMetadata table)
    {
        PartitionSpec spec = table.spec(partition.specId());
        Layout layout = Layout.of(spec, table.schema(), table);
        PartitionData tuple = new PartitionData(spec.partitionType());
        for (int index = 0; index < layout.fields().size(); index++) {
            Object value = partition.values().get(index);
            if (value != null) {
                tuple.set(index, icebergValue(layout.fields().get(index), value));
            }
        }
        return tuple;
    }

    /// Each value in Iceberg's single-value form.
    public static List<@Nullable ByteBuffer> encode(Partition partition, Layout layout)
    {
        List<@Nullable ByteBuffer> encoded = new ArrayList<>();
        for (Layout.Field field : layout.fields()) {
            Object value = partition.values().get(encoded.size());
            encoded.add(switch (value) {
                case null -> null;
                case Slice bytes -> ByteBuffer.wrap(bytes.getBytes());
                default -> Conversions.toByteBuffer(IcebergTypes.primitiveToIceberg(resultType(field)).orElseThrow(), icebergValue(field, value));
            });
        }
        return encoded;
    }

    public static Partition decode(List<@Nullable ByteBuffer> encoded, Layout layout)
    {
        List<@Nullable Object> values = new ArrayList<>();
        for (Layout.Field field : layout.fields()) {
            ByteBuffer bytes = encoded.get(values.size());
            values.add(bytes == null ? null : stored(resultType(field), Values.fromBound(resultType(field), Slices.wrappedHeapBuffer(bytes))));
        }
        return new Partition(layout.specId(), values);
    }

    private static Object icebergValue(Layout.Field field, Object stored)
    {
        Type type = resultType(field);
        return Values.toIceberg(type, Values.fromIceberg(type, stored));
    }

    private static Type resultType(Layout.Field field)
    {
        return field.resultType().orElseThrow(() -> new TrinoException(NOT_SUPPORTED, "Cannot write partition field '%s' with transform %s".formatted(field.name(), field.transform())));
    }
}
