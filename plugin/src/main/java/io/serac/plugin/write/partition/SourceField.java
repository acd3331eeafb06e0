package io.serac.plugin.write.partition;

import com.google.common.collect.ImmutableList;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.block.RowBlock;
import org.apache.iceberg.types.Types.NestedField;

import java.util.List;
import java.util.Optional;

/// Where a transform's source is in a page of top-level columns.
///
/// @param path the field's place in each struct on the way down
public record SourceField(int channel, List<Integer> path)
{
    /// Empty if the columns lack the field, or have it inside a list or a map.
    public static Optional<SourceField> find(List<NestedField> columns, int fieldId)
    {
        for (int channel = 0; channel < columns.size(); channel++) {
            NestedField column = columns.get(channel);
            if (column.fieldId() == fieldId) {
                return Optional.of(new SourceField(channel, List.of()));
            }
            SourceField inner = column.type().isStructType() ? find(column.type().asStructType().fields(), fieldId).orElse(null) : null;
            if (inner != null) {
                return Optional.of(new SourceField(channel, ImmutableList.<Integer>builder().add(inner.channel).addAll(inner.path).build()));
            }
        }
        return Optional.empty();
    }

    public Block block(Page page)
    {
        Block block = page.getBlock(channel);
        for (int index = 0; index < path.size(); index++) {
            block = RowBlock.getRowFieldsFromBlock(block).get(path.get(index));
        }
        return block;
    }
}
