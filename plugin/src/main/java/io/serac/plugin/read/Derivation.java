package io.serac.plugin.read;

import com.google.common.collect.Maps;
import io.serac.common.filter.Filter;
import io.serac.planner.schema.Column;
import io.serac.planner.split.ScanFile;
import io.serac.plugin.batch.BlockFilter;
import io.serac.reader.decode.Mask;
import io.trino.spi.block.Block;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.predicate.NullableValue;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

import static java.util.Objects.requireNonNull;

/// What lies between a data file's own columns and a scan's: equality deletes, row lineage and addresses, and computed columns with their filters.
final class Derivation
{
    private final FileConstants constants;
    private final ScanFile file;
    private final List<Column> stored = new ArrayList<>();

    private Derivation(FileConstants constants)
    {
        this.constants = constants;
        this.file = constants.file();
    }

    static Rows read(OpenFile open, FileConstants constants, FileRequest request, List<DeletedKeys> deletedKeys)
    {
        if (deletedKeys.isEmpty() && isStored(request.filter()) && request.columns().stream().allMatch(Derivation::isStored)) {
            return open.read(request);
        }
        Derivation derivation = new Derivation(constants);
        List<DerivedRows.Output> outputs = request.columns().stream().map(derivation::output).toList();
        List<Filter<Column>> conjuncts = request.filter().conjuncts();
        Consumer<SourcePage> thinning = derivation.filtering(Filter.and(conjuncts.stream().filter(conjunct -> !isStored(conjunct)).toList()));
        for (DeletedKeys keys : deletedKeys) {
            int[] keyChannels = keys.columns().stream().mapToInt(derivation::channel).toArray();
            thinning = thinning.andThen(page -> keys.removeDeleted(page, keyChannels, constants.file().lineage().dataSequenceNumber()));
        }
        Filter<Column> storedFilter = Filter.and(conjuncts.stream().filter(Derivation::isStored).toList());
        return new DerivedRows(open.read(new FileRequest(derivation.stored, storedFilter, request.part(), request.rows(), request.constants())), thinning, outputs);
    }

    /// Whether the file's reader can evaluate the filter by itself.
    static boolean isStored(Filter<Column> filter)
    {
        return filter.leaves().allMatch(leaf -> isStored(leaf.column()));
    }

    private static boolean isStored(Column column)
    {
        return column.computation().isEmpty() && !RowLineage.covers(column) && !RowAddress.covers(column);
    }

    private DerivedRows.Output output(Column column)
    {
        if (RowLineage.covers(column)) {
            return RowLineage.output(column, file.lineage(), this::channel);
        }
        if (RowAddress.covers(column)) {
            return RowAddress.output(column, file, this::channel);
        }
        Optional<Block> constant = column.computation().flatMap(_ -> constants.find(column)).map(NullableValue::asBlock);
        if (constant.isPresent()) {
            return page -> RunLengthEncodedBlock.create(constant.get(), page.getPositionCount());
        }
        int channel = channel(column.source());
        UnaryOperator<Block> function = column.computation().map(ComputedBlocks::function).orElse(UnaryOperator.identity());
        return page -> function.apply(page.getBlock(channel));
    }

    private Consumer<SourcePage> filtering(Filter<Column> filter)
    {
        if (filter.matchesAll()) {
            return _ -> {};
        }
        Map<Column, DerivedRows.Output> inputs = Maps.toMap(filter.leaves().map(Filter.Leaf::column).iterator(), this::output);
        BlockFilter<Column> blockFilter = new BlockFilter<>(filter);
        return page -> {
            Mask matches = blockFilter.select(
                    (column, rows) -> {
                        Block block = requireNonNull(inputs.get(column)).of(page);
                        return rows.isAll() ? block : block.copyPositions(rows.positions(), 0, rows.count());
                    },
                    Mask.all(page.getPositionCount()));
            page.selectPositions(matches.positions(), 0, matches.count());
        };
    }

    private int channel(Column column)
    {
        if (!stored.contains(column)) {
            stored.add(column);
        }
        return stored.indexOf(column);
    }
}
