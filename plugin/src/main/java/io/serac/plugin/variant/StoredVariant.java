package io.serac.plugin.variant;

import com.google.common.collect.ImmutableList;
import io.airlift.slice.Slice;
import io.serac.plugin.batch.NestedBlocks;
import io.serac.reader.FileField;
import io.serac.reader.Projection;
import io.serac.reader.decode.Mask;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Block;
import io.trino.spi.block.RowBlock;
import io.trino.spi.block.VariantBlock;
import io.trino.spi.block.VariantBlockBuilder;
import io.trino.spi.variant.Metadata;
import io.trino.spi.variant.Variant;

import java.util.List;

import static io.serac.common.SeracErrorCode.ICEBERG_BAD_DATA;
import static io.serac.reader.io.DataException.checkData;
import static io.trino.spi.type.VarbinaryType.VARBINARY;
import static io.trino.spi.type.VariantType.VARIANT;
import static java.util.Objects.requireNonNullElse;

/// A variant column of a file: what to read, and how that becomes variants.
public final class StoredVariant
{
    private final String filePath;
    private final ShreddedValue value;
    private final Projection.Struct projection;

    public StoredVariant(FileField.Struct struct, String filePath)
    {
        this.filePath = filePath;
        try {
            value = new ShreddedValue(struct);
            projection = ShreddedValue.struct(struct, ImmutableList.<Projection>builder()
                    .addAll(value.projection().fields())
                    .add(ShreddedValue.binary(struct, "metadata"))
                    .build());
        }
        catch (RuntimeException e) {
            throw failure(struct, filePath, e);
        }
    }

    public Projection projection()
    {
        return projection;
    }

    public Block toVariants(Block structs)
    {
        try {
            return assemble(structs);
        }
        catch (RuntimeException e) {
            throw failure(projection.field(), filePath, e);
        }
    }

    private static TrinoException failure(FileField field, String filePath, RuntimeException cause)
    {
        return new TrinoException(ICEBERG_BAD_DATA, "Column '%s' of file %s cannot be read as variant: %s".formatted(field.path(), filePath, cause.getMessage()), cause);
    }

    private Block assemble(Block structs)
    {
        int count = structs.getPositionCount();
        List<Block> fields = RowBlock.getRowFieldsFromBlock(structs);
        Block metadata = fields.getLast();
        Mask present = NestedBlocks.present(structs);
        checkData(NestedBlocks.present(metadata).count() == present.count(), "a variant has no metadata");
        if (!value.isShredded() && NestedBlocks.present(fields.getFirst()).count() == present.count()) {
            return VariantBlock.create(count, metadata, fields.getFirst(), present.validity());
        }
        ShreddedValue.Assembler assembler = value.assembler(structs);
        VariantBlockBuilder variants = VARIANT.createBlockBuilder(null, count);
        for (int position = 0; position < count; position++) {
            if (present.get(position)) {
                Slice names = VARBINARY.getSlice(metadata, position);
                variants.writeEntry(names, requireNonNullElse(assembler.encode(Metadata.from(names), position), Variant.NULL_VALUE.data()));
            }
            else {
                variants.appendNull();
            }
        }
        return variants.build();
    }
}
