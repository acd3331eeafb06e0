package io.serac.planner;

import io.serac.common.filter.Filter;
import io.serac.common.filter.LikePattern;
import io.serac.planner.ModelTable.Detail;
import io.serac.planner.ModelTable.Row;
import io.serac.planner.schema.Column;
import io.serac.planner.schema.Values;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeUtils;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Types.NestedField;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static io.trino.spi.type.VarcharType.VARCHAR;

/// Makes tables with random histories, and filters for them.
final class RandomTables
{
    private final Random random;

    RandomTables(long seed)
    {
        random = new Random(seed * 0x9E3779B97F4A7C15L);
    }

    /// Iceberg's library sleeps while it waits for its own threads, so tables are written many at a time.
    static <T> List<T> forSeeds(int seeds, Function<RandomTables, T> maker)
    {
        return IntStream.range(0, seeds).mapToObj(RandomTables::new).gather(Gatherers.mapConcurrent(30, maker)).toList();
    }

    <T> T pick(List<T> choices)
    {
        return choices.get(random.nextInt(choices.size()));
    }

    int below(int bound)
    {
        return random.nextInt(bound);
    }

    /// A table that was appended to, deleted from and evolved. It may end with a column dropped that old specs partition by.
    ModelTable table()
    {
        int version = 1 + below(3);
        List<ColumnKind> kinds = Arrays.stream(ColumnKind.values()).filter(kind -> version == 3 || !kind.name().endsWith("NANOS")).toList();
        ModelTable model = new ModelTable(version, Stream.generate(() -> pick(kinds)).limit(3).toList());
        Table table = model.iceberg();
        table.updateProperties().set(TableProperties.MANIFEST_MIN_MERGE_COUNT, "3").commit();
        for (int step = 0; step < 5; step++) {
            evolveSpec(model);
            AppendFiles append = random.nextBoolean() ? table.newAppend() : table.newFastAppend();
            files(model).forEach(append::appendFile);
            append.commit();
            NestedField field = pick(table.schema().columns());
            switch (below(5)) {
                case 0 -> table.updateSchema().renameColumn(field.name(), field.name() + "r").commit();
                case 1 -> table.updateSchema().addColumn("added" + step, pick(kinds).type()).commit();
                case 2 -> {
                    String path = pick(List.copyOf(model.rows().keySet()));
                    table.newDelete().deleteFile(path).commit();
                    model.rows().remove(path);
                }
                default -> table.updateSchema().updateColumn(field.name(), ColumnKind.of(field.type()).widened().type()).commit();
            }
        }
        List<NestedField> droppable = table.schema().columns().stream().filter(field -> table.spec().getFieldsBySourceId(field.fieldId()).isEmpty()).toList();
        if (!droppable.isEmpty() && random.nextBoolean()) {
            table.updateSchema().deleteColumn(pick(droppable).name()).commit();
        }
        return model;
    }

    void evolveSpec(ModelTable model)
    {
        Table table = model.iceberg();
        List<PartitionField> live = table.spec().fields().stream().filter(field -> !field.transform().isVoid()).toList();
        NestedField source = pick(table.schema().columns());
        if (!live.isEmpty() && below(3) == 0) {
            table.updateSpec().removeField(pick(live).name()).commit();
        }
        else if (below(4) > 0 && live.stream().noneMatch(field -> field.sourceId() == source.fieldId())) {
            model.partitionBy(source.name(), pick(ColumnKind.of(source.type()).transforms()));
        }
    }

    /// Each group of rows draws from a few neighbouring values, so that bounds are often narrow enough to decide.
    List<DataFile> files(ModelTable model)
    {
        List<DataFile> files = new ArrayList<>();
        for (int group = 0; group < 3; group++) {
            List<Row> rows = Stream.generate(() -> new Row(new HashMap<>())).limit(1 + below(5)).toList();
            for (NestedField field : model.iceberg().schema().columns()) {
                List<?> samples = ColumnKind.of(field.type()).samples();
                int first = below(samples.size());
                int spread = 1 + below(4);
                int nullPercent = pick(List.of(0, 0, 0, 0, 30, 100));
                rows.stream().filter(_ -> below(100) >= nullPercent).forEach(row -> row.values().put(field.fieldId(), samples.get((first + below(spread)) % samples.size())));
            }
            files.addAll(model.files(rows, () -> random.nextBoolean() ? Detail.FULL : pick(List.of(Detail.values()))));
        }
        return files;
    }

    Filter<Column> filter(ModelTable model)
    {
        return filter(model, below(3));
    }

    private Filter<Column> filter(ModelTable model, int depth)
    {
        if (depth > 0) {
            List<Filter<Column>> terms = List.of(filter(model, depth - 1), filter(model, below(depth)));
            return random.nextBoolean() ? Filter.and(terms) : Filter.or(terms);
        }
        Column column = pick(model.columns());
        if (column.type().equals(VARCHAR) && random.nextBoolean()) {
            String pattern = pick(List.of("a%", "ab%", "abc%", "no%", "nor%", "%b", "n%y", "%or%", "€%", "😀😀😀%", "%"));
            return new Filter.Like<>(column, LikePattern.parse(pattern, Optional.empty()).orElseThrow(), random.nextBoolean());
        }
        Type type = column.type();
        List<Object> values = ColumnKind.of(model.iceberg().schema().findType(column.id())).samples().stream()
                .map(value -> Values.fromIceberg(type, value))
                .filter(value -> !TypeUtils.isFloatingPointNaN(type, value))
                .toList();
        Object value = pick(values);
        ValueSet set = switch (below(7)) {
            case 0 -> ValueSet.none(type);
            case 1 -> ValueSet.of(type, value);
            case 2 -> ValueSet.of(type, value).union(ValueSet.of(type, pick(values)));
            case 3 -> ValueSet.ofRanges(Range.lessThan(type, value));
            case 4 -> ValueSet.ofRanges(Range.greaterThan(type, value));
            case 5 -> ValueSet.ofRanges(Range.greaterThanOrEqual(type, value)).intersect(ValueSet.ofRanges(Range.lessThanOrEqual(type, pick(values))));
            default -> ValueSet.ofRanges(Range.lessThanOrEqual(type, value));
        };
        return Filter.in(column, Domain.create(below(4) == 0 ? set.complement() : set, below(4) == 0));
    }
}
