package io.serac.plugin.write.change;

import com.google.common.collect.Lists;
import io.serac.common.filter.Filter;
import io.serac.planner.manifest.Bounds;
import io.serac.planner.prune.SourceRanges;
import io.serac.planner.schema.Column;
import io.serac.planner.schema.IcebergTypes;
import io.serac.planner.schema.Layout;
import io.serac.planner.schema.Partition;
import io.serac.planner.schema.Values;
import io.serac.plugin.write.change.TableRows.Found;
import io.serac.plugin.write.partition.Partitioner;
import io.trino.spi.PageIndexerFactory;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeManager;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

import static io.trino.spi.type.BigintType.BIGINT;

/// Finds the rows that belong to some partitions of one spec, in files of any spec.
public record ReplacedPartitions(Schema schema, Layout layout, Set<Partition> partitions, TypeManager typeManager, PageIndexerFactory indexers)
{
    /// A file of another spec has to be read, unless its metrics rule it out.
    public Removals find(TableRows table)
    {
        List<Found> whole = new ArrayList<>();
        List<Removals.Rows> partial = new ArrayList<>();
        for (Found file : table.files(filter(), entry -> entry.partition().specId() != layout.specId() || partitions.contains(entry.partition()))) {
            if (file.entry().partition().specId() == layout.specId()) {
                whole.add(file);
                continue;
            }
            Roaring64NavigableMap positions = matchingRows(table, file);
            if (!positions.isEmpty()) {
                partial.add(new Removals.Rows(file, positions));
            }
        }
        return new Removals(false, whole, partial, List.of());
    }

    /// Matches all rows of the partitions, and perhaps more.
    public Filter<Column> filter()
    {
        List<Filter<Column>> terms = new ArrayList<>();
        for (int index = 0; index < layout.fields().size(); index++) {
            Layout.Field field = layout.fields().get(index);
            Column source = Column.find(schema, field.sourceId(), typeManager).orElse(null);
            if (source != null && (field.identity() ? !IcebergTypes.isFloatingPoint(source.type()) : field.timeUnit().isPresent())) {
                int place = index;
                terms.add(Filter.in(source, Domain.union(partitions.stream().map(partition -> sourceValues(field, source.type(), partition.values().get(place))).toList())));
            }
        }
        return Filter.and(terms);
    }

    private static Domain sourceValues(Layout.Field field, Type type, @Nullable Object value)
    {
        if (value == null) {
            return Domain.onlyNull(type);
        }
        if (field.identity()) {
            return Domain.singleValue(type, Values.fromIceberg(type, value));
        }
        Bounds bounds = SourceRanges.ofTime(type, field.timeUnit().orElseThrow(), (long) value, (long) value);
        return bounds.low() == null || bounds.high() == null ? Domain.notNull(type) : Domain.create(ValueSet.ofRanges(Range.range(type, bounds.low(), true, bounds.high(), true)), false);
    }

    private Roaring64NavigableMap matchingRows(TableRows table, Found file)
    {
        List<NestedField> sources = Partitioner.sourceColumns(layout, schema);
        Partitioner partitioner = new Partitioner(layout, sources, indexers);
        BitSet replaced = new BitSet();
        Roaring64NavigableMap positions = new Roaring64NavigableMap();
        table.read(file, Lists.transform(sources, field -> Column.of(field, typeManager)), page -> {
            int known = partitioner.count();
            int[] ids = partitioner.assign(page);
            IntStream.range(known, partitioner.count()).forEach(id -> replaced.set(id, partitions.contains(partitioner.partition(id))));
            for (int row = 0; row < page.getPositionCount(); row++) {
                if (replaced.get(ids[row])) {
                    positions.addLong(BIGINT.getLong(page.getBlock(sources.size()), row));
                }
            }
        });
        return positions;
    }
}
