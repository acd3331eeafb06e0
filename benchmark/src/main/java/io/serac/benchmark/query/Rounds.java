package io.serac.benchmark.query;

import com.google.common.math.BigIntegerMath;
import com.google.common.math.Quantiles;

import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

/// What a statement cost each engine, round by round. The connectors are compared within a round, as the machine's speed drifts between them.
record Rounds(List<Map<Engine, Cost>> costs)
{
    static final Rounds NONE = new Rounds(List.of());

    // Two-sided, at 5%
    private static final BigInteger ODDS_AGAINST_CHANCE = BigInteger.valueOf(40);

    Optional<Cost> median(Engine engine)
    {
        return ran(engine) ? Optional.of(Cost.median(costs.stream().map(round -> requireNonNull(round.get(engine))).toList())) : Optional.empty();
    }

    /// How many times as fast as the bundled connector Serac is.
    Optional<Double> speedup()
    {
        return ran(Engine.BUNDLED) ? Optional.of(Quantiles.median().computeInPlace(speedups().toArray())) : Optional.empty();
    }

    int won()
    {
        return (int) speedups().filter(speedup -> speedup > 1).count();
    }

    /// Whether one connector won more rounds than chance explains, by the sign test.
    boolean isDecided()
    {
        BigInteger asLopsided = IntStream.rangeClosed(0, Math.min(won(), costs.size() - won()))
                .mapToObj(losses -> BigIntegerMath.binomial(costs.size(), losses))
                .reduce(BigInteger.ZERO, BigInteger::add);
        return asLopsided.multiply(ODDS_AGAINST_CHANCE).compareTo(BigInteger.TWO.pow(costs.size())) <= 0;
    }

    boolean isLoss()
    {
        return ran(Engine.BUNDLED) && isDecided() && 2 * won() < costs.size();
    }

    boolean isWin()
    {
        return ran(Engine.BUNDLED) && isDecided() && 2 * won() > costs.size();
    }

    @Override
    public String toString()
    {
        return Stream.of(Engine.values()).flatMap(engine -> median(engine).map(cost -> engine + " " + cost).stream()).collect(joining(", "))
                + speedup().map(speedup -> ": %s, won %s of %s".formatted(Report.ratio(speedup), won(), costs.size())).orElse("");
    }

    private boolean ran(Engine engine)
    {
        return !costs.isEmpty() && costs.getFirst().containsKey(engine);
    }

    private DoubleStream speedups()
    {
        return costs.stream().mapToDouble(round -> requireNonNull(round.get(Engine.BUNDLED)).millis() / requireNonNull(round.get(Engine.SERAC)).millis());
    }
}
