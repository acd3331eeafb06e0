package io.serac.plugin.avro;

import io.serac.reader.decode.ByteCursor;
import org.apache.avro.Schema;

import java.util.List;
import java.util.stream.Stream;

import static io.serac.reader.io.DataException.checkData;

/// One place in a file's schema. A named type that is used twice has two nodes, so nodes are equal by identity.
final class AvroNode
{
    private final Schema schema;
    private final Schema.Type type;
    private final AvroNode[] children;

    /// @param children a record's fields, a union's branches, an array's element, or a map's key and value
    AvroNode(Schema schema, List<AvroNode> children)
    {
        this.schema = schema;
        type = schema.getType();
        this.children = children.toArray(AvroNode[]::new);
    }

    Schema schema()
    {
        return schema;
    }

    List<AvroNode> children()
    {
        return List.of(children);
    }

    /// The one branch of a union that is not null, or else this node.
    AvroNode required()
    {
        if (type != Schema.Type.UNION) {
            return this;
        }
        List<AvroNode> branches = Stream.of(children).filter(branch -> branch.type != Schema.Type.NULL).toList();
        return branches.size() == 1 ? branches.getFirst() : this;
    }

    /// Reads which branch of this union follows.
    int readBranch(ByteCursor in)
    {
        long branch = in.readZigzag();
        checkData(branch >= 0 && branch < children.length, "a value names a branch that its union lacks");
        return (int) branch;
    }

    /// Reads how many more items an array or a map has before its next count.
    static long readCount(ByteCursor in)
    {
        long count = in.readZigzag();
        if (count < 0) {
            // The size in bytes follows
            in.readZigzag();
            count = -count;
        }
        checkData(count >= 0 && count <= in.remaining(), "a list has more items than bytes");
        return count;
    }

    void skip(ByteCursor in)
    {
        AvroNode value = type == Schema.Type.UNION ? children[readBranch(in)] : this;
        switch (value.type) {
            case NULL -> {}
            case BOOLEAN -> in.take(1);
            case INT, LONG, ENUM -> in.readZigzag();
            case FLOAT -> in.take(Float.BYTES);
            case DOUBLE -> in.take(Double.BYTES);
            case STRING, BYTES -> in.take(in.readZigzag());
            case FIXED -> in.take(value.schema.getFixedSize());
            default -> value.skipNested(in);
        }
    }

    private void skipNested(ByteCursor in)
    {
        if (type == Schema.Type.RECORD) {
            skipChildren(in);
            return;
        }
        for (long count = readCount(in); count > 0; count = count > 1 ? count - 1 : readCount(in)) {
            skipChildren(in);
        }
    }

    private void skipChildren(ByteCursor in)
    {
        for (AvroNode child : children) {
            child.skip(in);
        }
    }
}
