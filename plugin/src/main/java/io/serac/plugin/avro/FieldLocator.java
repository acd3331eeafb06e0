package io.serac.plugin.avro;

import io.serac.reader.decode.ByteCursor;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

import java.util.Map;
import java.util.stream.Stream;

/// Walks over records without decoding them, and notes where the wanted fields start.
final class FieldLocator
{
    private final AvroNode node;
    private final boolean union;
    private final int @Nullable [] starts;
    private final FieldLocator[] children;

    /// @param wanted the array to fill for each field, by row. Nothing is noted where a record around the field is null.
    FieldLocator(AvroNode node, Map<AvroNode, int[]> wanted)
    {
        this.node = node;
        union = node.schema().getType() == Schema.Type.UNION;
        starts = wanted.get(node);
        FieldLocator[] all = node.children().stream().map(child -> new FieldLocator(child, wanted)).toArray(FieldLocator[]::new);
        children = Stream.of(all).anyMatch(child -> child.starts != null || child.children.length > 0) ? all : new FieldLocator[0];
    }

    void walk(ByteCursor in, int row)
    {
        if (starts != null) {
            starts[row] = in.position();
        }
        if (children.length == 0) {
            node.skip(in);
        }
        else if (union) {
            children[node.readBranch(in)].walk(in, row);
        }
        else {
            for (FieldLocator child : children) {
                child.walk(in, row);
            }
        }
    }
}
