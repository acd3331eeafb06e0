package io.serac.plugin.orc;

import io.serac.common.filter.Filter;
import io.serac.planner.manifest.Bounds;
import io.serac.planner.manifest.OrcTimestamps;
import io.serac.planner.schema.IcebergTypes;
import io.serac.reader.Projection;
import io.trino.orc.OrcColumn;
import io.trino.orc.TupleDomainOrcPredicate;
import io.trino.orc.metadata.ColumnMetadata;
import io.trino.orc.metadata.statistics.ColumnStatistics;
import io.trino.orc.metadata.statistics.TimestampStatistics;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.TimestampType;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.Type;
import org.jspecify.annotations.Nullable;

import java.util.List;

/// Tells from its statistics whether a file, a stripe or a row group can hold a matching row.
interface OrcPruning
{
    OrcPruning NONE = (_, _) -> true;

    /// The widest range that is searched value by value in a Bloom filter.
    int MAX_PROBES = 100;

    boolean mayMatch(long rowCount, ColumnMetadata<ColumnStatistics> statistics);

    static OrcPruning of(Filter<Projection> filter, OrcSchema schema, boolean useBloomFilters)
    {
        if (filter instanceof Filter.Leaf<Projection> leaf) {
            return leaf.column() instanceof Projection.Primitive primitive
                    ? of(primitive, leaf.enclosingDomains().getDomain(primitive, primitive.type()), schema.column(primitive), useBloomFilters)
                    : NONE;
        }
        List<Filter<Projection>> terms = filter instanceof Filter.Or<Projection> or ? or.terms() : filter.conjuncts();
        List<OrcPruning> tests = terms.stream().map(term -> of(term, schema, useBloomFilters)).toList();
        if (filter instanceof Filter.Or<Projection>) {
            return (rowCount, statistics) -> tests.stream().anyMatch(test -> test.mayMatch(rowCount, statistics));
        }
        return (rowCount, statistics) -> tests.stream().allMatch(test -> test.mayMatch(rowCount, statistics));
    }

    private static OrcPruning of(Projection.Primitive primitive, Domain domain, OrcColumn column, boolean useBloomFilters)
    {
        Type type = primitive.type();
        if (!OrcPrimitive.of(column, primitive).storedType().equals(type)) {
            return NONE;
        }
        if (type instanceof TimestampType || type instanceof TimestampWithTimeZoneType) {
            return (rowCount, statistics) -> timestamps(type, rowCount, statistics.get(column.getColumnId())).overlaps(domain);
        }
        // The library drops bounds that NaN has spoiled. But a Bloom filter hashes bits, which differ between the two zeros.
        return TupleDomainOrcPredicate.builder()
                .addColumn(column.getColumnId(), domain)
                .setBloomFiltersEnabled(useBloomFilters && !IcebergTypes.isFloatingPoint(type))
                .setDomainCompactionThreshold(MAX_PROBES)
                .build()::matches;
    }

    private static Domain timestamps(Type type, long rowCount, @Nullable ColumnStatistics statistics)
    {
        TimestampStatistics millis = statistics == null ? null : statistics.getTimestampStatistics();
        if (statistics == null || millis == null || millis.getMin() == null || millis.getMax() == null) {
            return TupleDomainOrcPredicate.getDomain(type, rowCount, statistics).getValues().isNone() ? Domain.onlyNull(type) : Domain.all(type);
        }
        Bounds bounds = OrcTimestamps.between(type, millis.getMin(), millis.getMax());
        if (bounds.low() == null || bounds.high() == null || !Bounds.usable(type, bounds.low(), bounds.high())) {
            return Domain.all(type);
        }
        return Domain.create(ValueSet.ofRanges(Range.range(type, bounds.low(), true, bounds.high(), true)), statistics.getNumberOfValues() != rowCount);
    }
}
