package io.serac.plugin.write.statistics;

import io.airlift.slice.Slices;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.function.AccumulatorState;
import io.trino.spi.function.AccumulatorStateFactory;
import io.trino.spi.function.AccumulatorStateMetadata;
import io.trino.spi.function.AccumulatorStateSerializer;
import io.trino.spi.function.AggregationFunction;
import io.trino.spi.function.AggregationState;
import io.trino.spi.function.BlockIndex;
import io.trino.spi.function.BlockPosition;
import io.trino.spi.function.CombineFunction;
import io.trino.spi.function.InputFunction;
import io.trino.spi.function.OutputFunction;
import io.trino.spi.function.SqlType;
import io.trino.spi.function.TypeParameter;
import io.trino.spi.type.StandardTypes;
import io.trino.spi.type.Type;
import org.apache.datasketches.theta.CompactThetaSketch;
import org.apache.datasketches.theta.UpdatableThetaSketch;
import org.jspecify.annotations.Nullable;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static io.trino.spi.type.VarbinaryType.VARBINARY;

/// The aggregation through which `ANALYZE` has the engine sketch a column.
@AggregationFunction(value = SketchAggregation.NAME, hidden = true)
public final class SketchAggregation
{
    static final String NAME = "$serac_theta_sketch";

    private SketchAggregation() {}

    @InputFunction
    @TypeParameter("T")
    public static void input(@TypeParameter("T") Type type, @AggregationState State state, @BlockPosition @SqlType("T") ValueBlock block, @BlockIndex int position)
    {
        state.values(type).addRange(block, position, position + 1);
    }

    @CombineFunction
    public static void combine(@AggregationState State state, @AggregationState State other)
    {
        state.replace(Sketches.union(state.result(), other.result()));
    }

    @OutputFunction(StandardTypes.VARBINARY)
    public static void output(@AggregationState State state, BlockBuilder output)
    {
        VARBINARY.writeSlice(output, Slices.wrappedBuffer(state.result().toByteArray()));
    }

    @AccumulatorStateMetadata(stateSerializerClass = Serializer.class, stateFactoryClass = Factory.class)
    public interface State
            extends AccumulatorState
    {
        DistinctSketch values(Type type);

        CompactThetaSketch result();

        void replace(CompactThetaSketch sketch);
    }

    public static final class Factory
            implements AccumulatorStateFactory<State>
    {
        @Override
        public State createSingleState()
        {
            return new SingleState();
        }

        @Override
        public State createGroupedState()
        {
            throw new TrinoException(NOT_SUPPORTED, NAME + " does not support GROUP BY");
        }
    }

    public static final class Serializer
            implements AccumulatorStateSerializer<State>
    {
        @Override
        public Type getSerializedType()
        {
            return VARBINARY;
        }

        @Override
        public void serialize(State state, BlockBuilder output)
        {
            SketchAggregation.output(state, output);
        }

        @Override
        public void deserialize(Block block, int position, State state)
        {
            state.replace(Sketches.parse(VARBINARY.getSlice(block, position).toByteBuffer()));
        }
    }

    private static final class SingleState
            implements State
    {
        private CompactThetaSketch merged = UpdatableThetaSketch.builder().build().compact();
        private @Nullable DistinctSketch values;

        @Override
        public DistinctSketch values(Type type)
        {
            if (values == null) {
                values = new DistinctSketch(type);
            }
            return values;
        }

        @Override
        public CompactThetaSketch result()
        {
            return values == null ? merged : Sketches.union(merged, values.result());
        }

        @Override
        public void replace(CompactThetaSketch sketch)
        {
            merged = sketch;
            values = null;
        }

        @Override
        public long getEstimatedSize()
        {
            return merged.getCompactBytes() + (values == null ? 0 : values.retainedBytes());
        }
    }
}
