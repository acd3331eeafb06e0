package io.serac.planner.manifest;

import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.type.Type;
import org.jspecify.annotations.Nullable;

import static com.google.common.base.Preconditions.checkState;
import static io.trino.spi.type.TypeUtils.writeNativeValue;

/// Builds a block from values set at rising positions; the others are null.
final class SparseBlockBuilder
{
    private final Type type;
    private @Nullable BlockBuilder builder;

    SparseBlockBuilder(Type type)
    {
        this.type = type;
    }

    void set(int position, @Nullable Object value)
    {
        if (value != null) {
            writeNativeValue(type, at(position), value);
        }
    }

    /// The builder, ready to take the value of this position.
    BlockBuilder at(int position)
    {
        if (builder == null) {
            builder = type.createBlockBuilder(null, 16);
        }
        checkState(builder.getPositionCount() <= position, "an entry has a value twice");
        while (builder.getPositionCount() < position) {
            builder.appendNull();
        }
        return builder;
    }

    Block build(int size)
    {
        // The copy drops the builder's spare capacity, which the cache would pay for
        return builder == null ? RunLengthEncodedBlock.create(type, null, size) : at(size).build().copyRegion(0, size);
    }
}
