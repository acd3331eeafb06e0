package io.serac.plugin.spatial;

import io.airlift.slice.Slice;
import io.trino.geospatial.serde.JtsGeometrySerde;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Block;
import io.trino.spi.block.VariableWidthBlockBuilder;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

import java.util.function.UnaryOperator;

import static io.serac.common.SeracErrorCode.ICEBERG_BAD_DATA;
import static io.trino.geospatial.serde.JtsGeometrySerde.OGC_CRS84_SRID;
import static io.trino.spi.StandardErrorCode.INVALID_FUNCTION_ARGUMENT;
import static io.trino.spi.type.VarbinaryType.VARBINARY;

/// A geometry or geography column of a file. Files hold plain WKB, and the column's type gives the reference system; Trino has that in each value.
///
/// @param srid zero for a reference system that has no EPSG code
public record StoredShapes(String column, int srid)
{
    public static StoredShapes of(NestedField field)
    {
        String crs = field.type() instanceof Types.GeometryType geometry ? geometry.crs() : ((Types.GeographyType) field.type()).crs();
        try {
            return new StoredShapes(field.name(), crs == null ? OGC_CRS84_SRID : JtsGeometrySerde.crsToSrid(crs));
        }
        catch (IllegalArgumentException _) {
            return new StoredShapes(field.name(), 0);
        }
    }

    public Block read(Block stored, String filePath)
    {
        try {
            return convert(stored, value -> srid == 0 ? value : JtsGeometrySerde.wkbToEwkb(value, srid));
        }
        catch (RuntimeException e) {
            throw new TrinoException(ICEBERG_BAD_DATA, "Column '%s' of file %s holds a value that is not WKB: %s".formatted(column, filePath, e.getMessage()), e);
        }
    }

    /// A value that names no reference system is taken for longitude and latitude.
    public Block write(Block shapes)
    {
        return convert(shapes, value -> {
            int given = JtsGeometrySerde.extractSrid(value);
            if (given != srid && (given != 0 || srid != OGC_CRS84_SRID)) {
                throw new TrinoException(INVALID_FUNCTION_ARGUMENT, "SRID mismatch: cannot write a value with SRID %s into column '%s', which has SRID %s".formatted(given, column, srid));
            }
            return JtsGeometrySerde.ewkbToWkb(value);
        });
    }

    private static Block convert(Block block, UnaryOperator<Slice> conversion)
    {
        VariableWidthBlockBuilder converted = VARBINARY.createBlockBuilder(null, block.getPositionCount());
        for (int position = 0; position < block.getPositionCount(); position++) {
            if (block.isNull(position)) {
                converted.appendNull();
            }
            else {
                converted.writeEntry(conversion.apply(VARBINARY.getSlice(block, position)));
            }
        }
        return converted.build();
    }
}
