package io.serac.planner.prune;

import io.airlift.slice.Slice;
import io.serac.common.filter.Filter.In;
import io.serac.common.filter.Filter.Leaf;
import io.serac.planner.manifest.Bounds;
import io.serac.planner.manifest.ManifestRef.FieldSummary;
import io.serac.planner.schema.Column;
import io.serac.planner.schema.IcebergTypes;
import io.serac.planner.schema.Layout;
import io.serac.planner.schema.Partition;
import io.serac.planner.schema.Values;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.Type;
import io.trino.spi.type.UuidType;
import org.apache.iceberg.transforms.Transforms;
import org.jspecify.annotations.Nullable;

import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;

/// Tests a leaf of a filter against one partition field that derives from the leaf's column.
final class PartitionTest
{
    private final int position;
    private final BoundsTest test;
    private final Type sourceType;
    private final Type resultType;
    private final String transform;
    private final int parameter;
    private final Optional<ChronoUnit> timeUnit;
    /// The buckets that can hold a match; null if any can.
    private final @Nullable NavigableSet<Long> buckets;

    private PartitionTest(Leaf<Column> leaf, BoundsTest test, int position, Layout.Field field, Type resultType)
    {
        this.position = position;
        this.test = test;
        this.resultType = resultType;
        sourceType = leaf.column().type();
        transform = field.function();
        timeUnit = field.timeUnit();
        parameter = field.parameter();
        buckets = transform.equals("bucket") && leaf instanceof In<Column> in ? buckets(in.domain().getValues(), parameter) : null;
    }

    static List<PartitionTest> allFor(Leaf<Column> leaf, BoundsTest test, Layout layout)
    {
        List<PartitionTest> tests = new ArrayList<>();
        for (int position = 0; position < layout.fields().size(); position++) {
            Layout.Field field = layout.fields().get(position);
            if (field.sourceId() == leaf.column().id() && !field.alwaysNull() && field.resultType().isPresent()) {
                tests.add(new PartitionTest(leaf, test, position, field, field.resultType().get()));
            }
        }
        return tests;
    }

    Verdict test(Partition partition)
    {
        Object stored = partition.values().get(position);
        if (stored == null) {
            return test.test(Bounds.ONLY_NULL);
        }
        Object value = Values.fromIceberg(resultType, stored);
        return transform.equals("identity") ? test.test(Bounds.exactly(sourceType, value)) : testRange(value, value);
    }

    boolean mayMatch(List<FieldSummary> summaries)
    {
        FieldSummary summary = summaries.get(position);
        boolean mayHaveNan = IcebergTypes.isFloatingPoint(resultType) && !Boolean.FALSE.equals(summary.containsNan());
        if (test.test(new Bounds(null, null, false, summary.containsNull(), mayHaveNan)) != Verdict.NONE) {
            return true;
        }
        Object lower = summary.lower() == null ? null : Values.fromBound(resultType, summary.lower());
        Object upper = summary.upper() == null ? null : Values.fromBound(resultType, summary.upper());
        if (upper instanceof Slice prefix && !(resultType instanceof UuidType)) {
            // Some writers shorten this bound without rounding it up
            return test.test(Bounds.between(lower, SourceRanges.afterPrefix(resultType, prefix))) != Verdict.NONE;
        }
        if (lower == null || upper == null || !Bounds.usable(resultType, lower, upper)) {
            return test.test(Bounds.between(null, null)) != Verdict.NONE;
        }
        return testRange(lower, upper) != Verdict.NONE;
    }

    private Verdict testRange(Object lower, Object upper)
    {
        if (buckets != null && buckets.subSet((long) lower, true, (long) upper, true).isEmpty()) {
            return Verdict.NONE;
        }
        return test.test(switch (transform) {
            case "identity" -> Bounds.between(lower, upper);
            case "truncate" -> SourceRanges.ofTruncated(sourceType, parameter, lower, upper);
            case "bucket" -> Bounds.between(null, null);
            default -> SourceRanges.ofTime(sourceType, timeUnit.orElseThrow(), (long) lower, (long) upper);
        });
    }

    /// Trino folds consecutive integers into ranges, so short ranges are expanded too.
    private @Nullable NavigableSet<Long> buckets(ValueSet values, int count)
    {
        Optional<Collection<Object>> discrete = values.isDiscreteSet() ? Optional.of(values.getDiscreteSet()) : values.tryExpandRanges(1000);
        if (discrete.isEmpty() || Values.hasNanos(sourceType)) {
            return null;
        }
        Function<Object, Integer> bucket = Transforms.bucket(count).bind(IcebergTypes.primitiveToIceberg(sourceType).orElseThrow());
        return discrete.get().stream()
                .map(value -> (long) bucket.apply(Values.toIceberg(sourceType, value)))
                .collect(Collectors.toCollection(TreeSet::new));
    }
}
