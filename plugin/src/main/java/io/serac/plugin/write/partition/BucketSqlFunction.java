package io.serac.plugin.write.partition;

import io.airlift.slice.Slice;
import io.serac.planner.schema.Values;
import io.serac.plugin.transform.PartitionTransform;
import io.trino.spi.TrinoException;
import io.trino.spi.function.BoundSignature;
import io.trino.spi.function.FunctionDependencies;
import io.trino.spi.function.FunctionId;
import io.trino.spi.function.FunctionMetadata;
import io.trino.spi.function.FunctionProvider;
import io.trino.spi.function.InvocationConvention;
import io.trino.spi.function.ScalarFunctionAdapter;
import io.trino.spi.function.ScalarFunctionImplementation;
import io.trino.spi.function.Signature;
import io.trino.spi.type.BigintType;
import io.trino.spi.type.DateType;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.IntegerType;
import io.trino.spi.type.LongTimestamp;
import io.trino.spi.type.LongTimestampWithTimeZone;
import io.trino.spi.type.SmallintType;
import io.trino.spi.type.TimeType;
import io.trino.spi.type.TimestampType;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.TinyintType;
import io.trino.spi.type.Type;
import io.trino.spi.type.UuidType;
import io.trino.spi.type.VarbinaryType;
import io.trino.spi.type.VarcharType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

import static io.trino.spi.StandardErrorCode.INVALID_FUNCTION_ARGUMENT;
import static io.trino.spi.function.InvocationConvention.InvocationArgumentConvention.NEVER_NULL;
import static io.trino.spi.function.InvocationConvention.InvocationReturnConvention.FAIL_ON_NULL;
import static io.trino.spi.type.DateTimeEncoding.unpackMillisUtc;
import static io.trino.spi.type.IntegerType.INTEGER;
import static io.trino.spi.type.Timestamps.MICROSECONDS_PER_MILLISECOND;
import static io.trino.spi.type.Timestamps.PICOSECONDS_PER_MICROSECOND;
import static io.trino.spi.type.TypeTemplates.typeVariable;

/// `system.bucket(value, count)`: the bucket that a value would be written to.
public final class BucketSqlFunction
        implements FunctionProvider
{
    public static final String SCHEMA = "system";
    public static final FunctionMetadata METADATA = FunctionMetadata.scalarBuilder("bucket")
            .functionId(new FunctionId("bucket"))
            .description("Iceberg's bucket transform")
            .signature(Signature.builder().typeVariable("T").argumentType(typeVariable("T")).argumentType(INTEGER).returnType(INTEGER).build())
            .build();

    @Override
    public ScalarFunctionImplementation getScalarFunctionImplementation(FunctionId id, BoundSignature signature, FunctionDependencies dependencies, InvocationConvention convention)
    {
        Type type = signature.getArgumentType(0);
        MethodHandle bucket;
        try {
            bucket = MethodHandles.lookup().findStatic(BucketSqlFunction.class, "bucket", MethodType.methodType(long.class, Type.class, Object.class, long.class));
        }
        catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
        MethodHandle typed = bucket.bindTo(type).asType(MethodType.methodType(long.class, type.getJavaType(), long.class));
        InvocationConvention actual = InvocationConvention.simpleConvention(FAIL_ON_NULL, NEVER_NULL, NEVER_NULL);
        return ScalarFunctionImplementation.builder().methodHandle(ScalarFunctionAdapter.adapt(typed, INTEGER, signature.getArgumentTypes(), actual, convention)).build();
    }

    static long bucket(Type type, Object value, long buckets)
    {
        if (buckets <= 0) {
            throw new TrinoException(INVALID_FUNCTION_ARGUMENT, "Invalid number of buckets: %s (must be > 0)".formatted(buckets));
        }
        int count = (int) buckets;
        return switch (type) {
            case DecimalType _ -> PartitionTransform.bucketOfDecimal(Values.unscaled(value), count);
            case VarcharType _, VarbinaryType _, UuidType _ -> PartitionTransform.bucketOfBytes((Slice) value, count);
            default -> PartitionTransform.bucketOfNumber(number(type, value), count);
        };
    }

    /// Times of any precision are hashed as microseconds.
    private static long number(Type type, Object value)
    {
        return switch (type) {
            case TinyintType _, SmallintType _, IntegerType _, BigintType _, DateType _ -> (long) value;
            case TimeType _ -> (long) value / PICOSECONDS_PER_MICROSECOND;
            case TimestampType _ -> value instanceof LongTimestamp timestamp ? timestamp.getEpochMicros() : (long) value;
            case TimestampWithTimeZoneType _ -> value instanceof LongTimestampWithTimeZone timestamp
                    ? timestamp.getEpochMillis() * MICROSECONDS_PER_MILLISECOND + timestamp.getPicosOfMilli() / PICOSECONDS_PER_MICROSECOND
                    : unpackMillisUtc((long) value) * MICROSECONDS_PER_MILLISECOND;
            default -> throw new TrinoException(INVALID_FUNCTION_ARGUMENT, "Unsupported type: " + type.getDisplayName());
        };
    }
}
