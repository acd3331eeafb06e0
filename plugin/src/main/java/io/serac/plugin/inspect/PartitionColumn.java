package io.serac.plugin.inspect;

import com.google.common.collect.Iterables;
import io.serac.planner.schema.Layout;
import io.serac.planner.schema.Partition;
import io.serac.planner.schema.Values;
import io.trino.spi.type.Type;
import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

import static java.util.Locale.ENGLISH;
import static java.util.Objects.requireNonNull;

/// The `partition` column: one row type with the fields of all of a table's specs, but for those whose source column was dropped.
final class PartitionColumn
{
    /// What makes two specs' fields the same. The id alone does not: early version 1 writers numbered each spec's fields anew.
    private record Identity(int id, int sourceId, String transform) {}

    private final List<Layout.Field> fields = new ArrayList<>();
    private final List<String> names = new ArrayList<>();
    // For each spec, where its fields are in the row, or -1
    private final Map<Integer, int[]> positions = new HashMap<>();

    PartitionColumn(InspectedTable table)
    {
        Map<Identity, Integer> known = new HashMap<>();
        for (Layout layout : table.layouts()) {
            positions.put(layout.specId(), layout.fields().stream()
                    .mapToInt(field -> table.metadata().schema().findField(field.sourceId()) == null || field.resultType().isEmpty() ? -1 : place(field, known))
                    .toArray());
        }
        Set<String> taken = new HashSet<>();
        for (int position = names.size() - 1; position >= 0; position--) {
            while (!taken.add(names.get(position).toLowerCase(ENGLISH))) {
                names.set(position, names.get(position) + "_" + fields.get(position).id());
            }
        }
    }

    /// Over the tuples of [#widen]. Empty for a table that was never partitioned.
    Optional<Listing.Field<List<@Nullable Object>>> field()
    {
        List<Listing.Field<List<@Nullable Object>>> parts = new ArrayList<>();
        for (Layout.Field field : fields) {
            int position = parts.size();
            Type type = field.resultType().orElseThrow();
            parts.add(Listing.Field.of(names.get(position), type, tuple -> tuple.get(position) instanceof Object stored ? Values.fromIceberg(type, stored) : null));
        }
        return parts.isEmpty() ? Optional.empty() : Optional.of(Listing.Field.row("partition", parts));
    }

    /// The partition's values at their places in the row, with null for the fields that its spec lacks.
    List<@Nullable Object> widen(Partition partition)
    {
        int[] places = requireNonNull(positions.get(partition.specId()));
        @Nullable Object[] tuple = new Object[fields.size()];
        for (int index = 0; index < places.length; index++) {
            if (places[index] >= 0) {
                tuple[places[index]] = partition.values().get(index);
            }
        }
        return Arrays.asList(tuple);
    }

    private int place(Layout.Field field, Map<Identity, Integer> known)
    {
        // In format version 1 a void transform holds the place of a dropped field, whose type older files still have
        int replaced = field.alwaysNull() ? Iterables.indexOf(fields, other -> other.id() == field.id()) : -1;
        int position = replaced >= 0 ? replaced : known.computeIfAbsent(new Identity(field.id(), field.sourceId(), field.transform()), _ -> fields.size());
        if (position == fields.size()) {
            fields.add(field);
            names.add(field.name());
        }
        names.set(position, field.name());
        return position;
    }
}
