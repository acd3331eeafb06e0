package io.serac.plugin.table;

import io.serac.common.filter.Filter;
import io.serac.planner.schema.Column;
import io.serac.planner.split.Bucketing;
import io.serac.planner.summary.TopN;

import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

import static java.util.stream.Collectors.joining;

/// A scan of a table. The connector enforces `filter`; the hints only let it do less work.
public record SeracTableHandle(TableVersion version, Filter<Column> filter, Hints hints)
        implements VersionedHandle
{
    /// @param columns those that the query reads, once that is known; statistics are computed for these alone
    /// @param constrainedIds the columns that the query's predicate names, whether or not it was pushed down
    /// @param bucketing what no split may mix
    public record Hints(Optional<Set<Column>> columns, Set<Integer> constrainedIds, OptionalLong limit, Optional<TopN> topN, Optional<Bucketing> bucketing) {}

    public static SeracTableHandle of(TableVersion version)
    {
        return new SeracTableHandle(version, Filter.all(), new Hints(Optional.empty(), Set.of(), OptionalLong.empty(), Optional.empty(), Optional.empty()));
    }

    /// Whether the scan may leave out rows that match its filter.
    public boolean truncated()
    {
        return hints.limit().isPresent() || hints.topN().isPresent();
    }

    public SeracTableHandle withFilter(Filter<Column> newFilter, Set<Integer> constrainedIds)
    {
        return new SeracTableHandle(version, newFilter, new Hints(hints.columns(), constrainedIds, hints.limit(), hints.topN(), hints.bucketing()));
    }

    public SeracTableHandle withColumns(Set<Column> columns)
    {
        return new SeracTableHandle(version, filter, new Hints(Optional.of(columns), hints.constrainedIds(), hints.limit(), hints.topN(), hints.bucketing()));
    }

    public SeracTableHandle withLimit(long limit)
    {
        return new SeracTableHandle(version, filter, new Hints(hints.columns(), hints.constrainedIds(), OptionalLong.of(limit), hints.topN(), hints.bucketing()));
    }

    public SeracTableHandle withTopN(TopN topN)
    {
        return new SeracTableHandle(version, filter, new Hints(hints.columns(), hints.constrainedIds(), hints.limit(), Optional.of(topN), hints.bucketing()));
    }

    public SeracTableHandle withBucketing(Bucketing bucketing)
    {
        return new SeracTableHandle(version, filter, new Hints(hints.columns(), hints.constrainedIds(), hints.limit(), hints.topN(), Optional.of(bucketing)));
    }

    @Override
    public String toString()
    {
        StringBuilder text = new StringBuilder(version.toString());
        if (!filter.matchesAll()) {
            text.append(" constraint=").append(describe(filter));
        }
        hints.limit().ifPresent(limit -> text.append(" limit=").append(limit));
        hints.topN().ifPresent(topN -> text.append(" topN=[").append(topN).append(']'));
        return text.toString();
    }

    private static String describe(Filter<Column> filter)
    {
        return switch (filter) {
            case Filter.In<Column> in -> in.column() + " IN " + in.domain().toString(10);
            case Filter.Like<Column> like -> "%s %s '%s'".formatted(like.column(), like.negated() ? "NOT LIKE" : "LIKE", like.pattern());
            case Filter.And<Column> and -> and.terms().stream().map(SeracTableHandle::describe).collect(joining(" AND ", "(", ")"));
            case Filter.Or<Column> or -> or.terms().stream().map(SeracTableHandle::describe).collect(joining(" OR ", "(", ")"));
        };
    }
}
