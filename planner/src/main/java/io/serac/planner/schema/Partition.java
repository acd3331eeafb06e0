package io.serac.planner.schema;

import org.jspecify.annotations.Nullable;

import java.util.List;

/// A partition tuple, in a form that type promotion leaves equal: each value is null, a [Boolean], a [Long],
/// a [Double], an unscaled [BigInteger] or a [Slice]. [Values#fromIceberg] gives a value its type.
public record Partition(int specId, List<@Nullable Object> values) {}
