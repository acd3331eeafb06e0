package io.serac.plugin.spatial;

import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.trino.geospatial.serde.JtsGeometrySerde;
import io.trino.spi.Plugin;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.function.ScalarFunction;
import io.trino.spi.function.SqlType;
import io.trino.spi.type.AbstractVariableWidthType;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeDescriptor;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.geom.GeometryFactory;

import java.util.List;
import java.util.Set;

import static io.trino.spi.type.StandardTypes.GEOMETRY;
import static io.trino.spi.type.StandardTypes.SPHERICAL_GEOGRAPHY;
import static io.trino.spi.type.VarbinaryType.VARBINARY;

/// Stands in for Trino's geospatial plugin, which Maven does not have. Values are encoded by Trino's own toolkit.
public final class TestingSpatialPlugin
        implements Plugin
{
    private static final class ShapeType
            extends AbstractVariableWidthType
    {
        private ShapeType(String name)
        {
            super(new TypeDescriptor(name), Slice.class);
        }

        @Override
        public String getDisplayName()
        {
            return getBaseName();
        }

        @Override
        public Object getObjectValue(Block block, int position)
        {
            return block.isNull(position) ? null : JtsGeometrySerde.deserialize(getSlice(block, position)).toText();
        }

        @Override
        public Slice getSlice(Block block, int position)
        {
            return VARBINARY.getSlice(block, position);
        }

        @Override
        public void writeSlice(BlockBuilder builder, Slice value)
        {
            VARBINARY.writeSlice(builder, value);
        }

        @Override
        public void writeSlice(BlockBuilder builder, Slice value, int offset, int length)
        {
            VARBINARY.writeSlice(builder, value, offset, length);
        }
    }

    @Override
    public Iterable<Type> getTypes()
    {
        return List.of(new ShapeType(GEOMETRY), new ShapeType(SPHERICAL_GEOGRAPHY));
    }

    @Override
    public Set<Class<?>> getFunctions()
    {
        return Set.of(TestingSpatialPlugin.class);
    }

    @ScalarFunction("st_point")
    @SqlType(GEOMETRY)
    public static Slice point(@SqlType("double") double x, @SqlType("double") double y)
    {
        return JtsGeometrySerde.serialize(new GeometryFactory().createPoint(new Coordinate(x, y)));
    }

    @ScalarFunction("st_x")
    @SqlType("double")
    public static double x(@SqlType(GEOMETRY) Slice shape)
    {
        return JtsGeometrySerde.deserialize(shape).getCoordinate().getX();
    }

    @ScalarFunction("st_srid")
    @SqlType("bigint")
    public static long srid(@SqlType(GEOMETRY) Slice shape)
    {
        return JtsGeometrySerde.deserialize(shape).getSRID();
    }

    @ScalarFunction("st_setsrid")
    @SqlType(GEOMETRY)
    public static Slice withSrid(@SqlType(GEOMETRY) Slice shape, @SqlType("integer") long srid)
    {
        Geometry geometry = JtsGeometrySerde.deserialize(shape);
        geometry.setSRID((int) srid);
        return JtsGeometrySerde.serialize(geometry);
    }

    @ScalarFunction("st_astext")
    @SqlType("varchar")
    public static Slice text(@SqlType(GEOMETRY) Slice shape)
    {
        return Slices.utf8Slice(JtsGeometrySerde.deserialize(shape).toText());
    }

    @ScalarFunction("to_spherical_geography")
    @SqlType(SPHERICAL_GEOGRAPHY)
    public static Slice toGeography(@SqlType(GEOMETRY) Slice shape)
    {
        return shape;
    }

    @ScalarFunction("to_geometry")
    @SqlType(GEOMETRY)
    public static Slice toGeometry(@SqlType(SPHERICAL_GEOGRAPHY) Slice shape)
    {
        return shape;
    }
}
