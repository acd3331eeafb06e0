package io.serac.writer;

import io.trino.spi.TrinoException;
import io.trino.spi.block.ArrayBlock;
import io.trino.spi.block.Bitmap;
import io.trino.spi.block.Block;
import io.trino.spi.block.DictionaryBlock;
import io.trino.spi.block.MapBlock;
import io.trino.spi.block.RowBlock;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.block.VariantBlock;
import org.jspecify.annotations.Nullable;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

import static io.trino.spi.StandardErrorCode.CONSTRAINT_VIOLATION;

/// One node of the schema. Turns its blocks into Parquet's levels a batch at a time, and hands them down to the leaves.
final class Shredder
{
    private final SchemaNode node;
    private final List<Shredder> children;
    private final @Nullable ColumnWriter leaf;

    /// @param leaves gives the writer of each leaf, and is called in file order
    Shredder(SchemaNode node, Function<SchemaNode, ColumnWriter> leaves)
    {
        this.node = node;
        this.children = node.children().stream().map(child -> new Shredder(child, leaves)).toList();
        this.leaf = children.isEmpty() ? leaves.apply(node) : null;
    }

    void write(Block block, Entries parent, int rowCount)
    {
        Entries resolved = switch (block) {
            case ValueBlock _ -> parent;
            case DictionaryBlock dictionary -> parent.withValues(parent.values().through(dictionary));
            case RunLengthEncodedBlock _ -> parent.withValues(new Selection(new int[parent.values().count()], 0, parent.values().count()));
        };
        ValueBlock values = block.getUnderlyingValueBlock();
        Entries entries = withoutNulls(values, resolved);

        if (leaf != null) {
            leaf.write(values, entries, rowCount);
            return;
        }
        switch (values) {
            case RowBlock row -> {
                for (int field = 0; field < children.size(); field++) {
                    children.get(field).write(row.getFieldBlock(field), entries, rowCount);
                }
            }
            case VariantBlock variant -> {
                children.getFirst().write(variant.getMetadata(), entries, rowCount);
                children.getLast().write(variant.getValues(), entries, rowCount);
            }
            case ArrayBlock array -> children.getFirst().write(array.getRawElementBlock(), elements(entries, array.getRawOffsets(), array.getOffsetBase()), rowCount);
            case MapBlock map -> {
                Entries pairs = elements(entries, map.getRawOffsets(), map.getOffsetBase());
                children.getFirst().write(map.getRawKeyBlock(), pairs, rowCount);
                children.getLast().write(map.getRawValueBlock(), pairs, rowCount);
            }
            default -> throw new IllegalArgumentException("Unexpected block for column %s: %s".formatted(node.name(), values));
        }
    }

    private Entries withoutNulls(ValueBlock block, Entries entries)
    {
        Selection values = entries.values();
        Bitmap validity = block.getValidityBitmap().orElse(null);
        if (validity == null || !hasNull(validity, values)) {
            return entries;
        }
        if (node.field().required()) {
            throw new TrinoException(CONSTRAINT_VIOLATION, "NULL value not allowed for NOT NULL column: " + node.name());
        }

        long[] words = validity.getRawWords();
        int base = validity.getRawBitOffset();
        int nullLevel = node.definitionLevel() - 1;
        byte[] levels = new byte[values.count()];
        int[] kept = new int[values.count()];
        int keptCount = 0;
        // Branch-free, since nulls are often scattered
        for (int i = 0; i < levels.length; i++) {
            int position = values.get(i);
            int valid = (int) (words[(base + position) >>> 6] >>> (base + position)) & 1;
            levels[i] = (byte) (nullLevel | -valid);
            kept[keptCount] = position;
            keptCount += valid;
        }
        return new Entries(entries.count(), entries.repetitions(), mergeDefinitions(entries.definitions(), levels), new Selection(kept, 0, keptCount));
    }

    private static boolean hasNull(Bitmap validity, Selection values)
    {
        int[] positions = values.positions();
        if (positions == null) {
            return Bitmap.hasUnsetBit(validity.getRawWords(), validity.getRawBitOffset() + values.offset(), values.count());
        }
        return Bitmap.hasUnsetBit(validity.getRawWords(), validity.getRawBitOffset(), positions, values.offset(), values.count());
    }

    /// Spreads `levels` over the entries that `parent` leaves defined.
    private static byte[] mergeDefinitions(byte @Nullable [] parent, byte[] levels)
    {
        if (parent == null) {
            return levels;
        }
        byte[] merged = parent.clone();
        for (int entry = 0, next = 0; next < levels.length; entry++) {
            int defined = ((parent[entry] & 0xFF) + 1) >>> Byte.SIZE;
            merged[entry] &= (byte) (levels[next] | (defined - 1));
            next += defined;
        }
        return merged;
    }

    /// Replaces each array or map with its elements, or with one entry if it is empty.
    private Entries elements(Entries parent, int[] offsets, int base)
    {
        Selection collections = parent.values();
        int first = collections.count() == 0 ? 0 : offsets[base + collections.get(0)];
        long elementCount = 0;
        int emptyCount = 0;
        long gaps = 0;
        for (int i = 0; i < collections.count(); i++) {
            int position = base + collections.get(i);
            int length = offsets[position + 1] - offsets[position];
            gaps |= offsets[position] - first - elementCount;
            elementCount += length;
            emptyCount += (length - 1) >>> 31;
        }
        int undefinedCount = parent.count() - collections.count() + emptyCount;
        int count = ByteSink.grownCapacity(0, elementCount + undefinedCount);

        byte[] repetitions = new byte[count];
        byte[] definitions = new byte[count];
        Arrays.fill(repetitions, (byte) (node.repetitionLevel() + 1));
        Arrays.fill(definitions, Entries.DEFINED);
        byte[] parentRepetitions = parent.repetitions();
        byte[] parentDefinitions = parent.definitions();
        int emptyLevel = node.definitionLevel();
        for (int entry = 0, collection = 0, target = 0; entry < parent.count(); entry++) {
            repetitions[target] = parentRepetitions == null ? 0 : parentRepetitions[entry];
            if (parentDefinitions != null && parentDefinitions[entry] != Entries.DEFINED) {
                definitions[target++] = parentDefinitions[entry];
                continue;
            }
            int position = base + collections.get(collection++);
            int length = offsets[position + 1] - offsets[position];
            int empty = (length - 1) >>> 31;
            definitions[target] = (byte) (emptyLevel | (empty - 1));
            target += length + empty;
        }

        Selection elements = gaps == 0 ? Selection.range(first, (int) elementCount) : listElements(collections, offsets, base, (int) elementCount);
        return new Entries(count, repetitions, undefinedCount == 0 ? null : definitions, elements);
    }

    private static Selection listElements(Selection collections, int[] offsets, int base, int count)
    {
        int[] positions = new int[count];
        int next = 0;
        for (int i = 0; i < collections.count(); i++) {
            int position = base + collections.get(i);
            for (int element = offsets[position]; element < offsets[position + 1]; element++) {
                positions[next++] = element;
            }
        }
        return new Selection(positions, 0, count);
    }
}
