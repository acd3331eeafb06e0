package io.serac.plugin.spatial;

import io.serac.plugin.read.ForeignTable;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.EdgeAlgorithm;
import org.apache.iceberg.types.Types;
import org.testng.annotations.BeforeClass;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

import java.io.IOException;

import static io.serac.plugin.TestingLake.lake;
import static io.serac.plugin.ddl.Statements.assertBothRead;
import static io.serac.plugin.ddl.Statements.assertFails;
import static io.serac.plugin.ddl.Statements.lines;
import static io.serac.plugin.ddl.Statements.load;
import static io.serac.plugin.ddl.Statements.run;
import static io.serac.plugin.ddl.Statements.runBundled;
import static io.serac.plugin.read.ForeignTable.row;
import static io.trino.spi.StandardErrorCode.INVALID_FUNCTION_ARGUMENT;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

public class TestShapesAndUnknown
{
    @BeforeClass
    public void installGeospatialPlugin()
    {
        lake().runner().installPlugin(new TestingSpatialPlugin());
    }

    @DataProvider
    public static Object[] formats()
    {
        return new Object[] {"parquet", "orc", "avro"};
    }

    @Test(dataProvider = "formats")
    public void testShapes(String format)
    {
        String table = "shapes_" + format;
        run("""
                CREATE TABLE %s (id integer, g geometry, s sphericalgeography, r row(n integer, a array(geometry), m map(integer, geometry)))
                WITH (format = '%s', format_version = 3, partitioning = ARRAY['bucket(id, 2)'])""".formatted(table, format));
        String insert = """
                INSERT INTO %s SELECT id, g, to_spherical_geography(g), ROW(1, ARRAY[NULL, g], MAP(ARRAY[1], ARRAY[g]))
                FROM (SELECT id, IF(id %% 3 > 0, ST_Point(id, 2)) AS g FROM UNNEST(sequence(%s, %2$s + 2)) AS t(id))""";
        run(insert.formatted(table, 0));
        runBundled(insert.formatted(table, 3));
        String query = "SELECT id, ST_AsText(g), ST_SRID(g), ST_X(to_geometry(s)), ST_X(r.a[2]), ST_X(r.m[1]) FROM " + table;
        assertBothRead(query + " WHERE g IS NOT NULL AND id IN (1, 3, 4)", "1|POINT (1 2)|4326|1.0|1.0|1.0", "4|POINT (4 2)|4326|4.0|4.0|4.0");
        assertBothRead("SELECT id FROM %s WHERE g IS NULL".formatted(table), "0", "3");

        long before = load(table).currentSnapshot().snapshotId();
        run("UPDATE %s SET g = ST_Point(9, 9) WHERE ST_X(g) = 5".formatted(table), "ALTER TABLE %s EXECUTE optimize".formatted(table));
        assertBothRead(query + " WHERE id > 3", "4|POINT (4 2)|4326|4.0|4.0|4.0", "5|POINT (9 9)|4326|5.0|5.0|5.0");
        assertThat(lines("SELECT _change_type, ST_X(g) FROM TABLE(system.table_changes('db', '%s', %s, %s))".formatted(table, before, load(table).currentSnapshot().snapshotId())))
                .containsExactlyInAnyOrder("delete|5.0", "insert|9.0");
        assertThat(lines("SELECT sum(null_value_counts[2]) FROM \"%s$files\"".formatted(table))).containsExactly("2");
        load(table).newScan().includeColumnStats().planFiles().forEach(task -> assertThat(task.file().lowerBounds()).doesNotContainKeys(2, 3));
        run("TABLE \"%s$partitions\"".formatted(table), "ANALYZE " + table, "SHOW STATS FOR " + table);
    }

    @Test
    public void testReferenceSystems()
    {
        ForeignTable.create("shapes_projected", 3, optional(1, "mercator", Types.GeometryType.of("EPSG:3857")), optional(2, "custom", Types.GeometryType.of("projjson:own")));
        run("INSERT INTO shapes_projected VALUES (ST_SetSRID(ST_Point(1, 2), 3857), ST_Point(3, 4))");
        assertThat(lines("SELECT ST_SRID(mercator), ST_SRID(custom), ST_AsText(custom) FROM shapes_projected")).containsExactly("3857|0|POINT (3 4)");
        assertFails("INSERT INTO shapes_projected (mercator) VALUES ST_Point(1, 2)", INVALID_FUNCTION_ARGUMENT, "'mercator', which has SRID 3857");

        ForeignTable.create("shapes_ellipsoid", 3, optional(1, "place", Types.GeographyType.of("OGC:CRS84", EdgeAlgorithm.VINCENTY)));
        assertFails("TABLE shapes_ellipsoid", NOT_SUPPORTED, "'place'");
        assertThatThrownBy(() -> run("CREATE TABLE shapes_old (g geometry)")).hasMessageContaining("not supported until v3");
    }

    @Test(dataProvider = "formats")
    public void testUnknown(String format)
            throws IOException
    {
        Types.StructType struct = Types.StructType.of(optional(4, "none", Types.UnknownType.get()), optional(5, "n", Types.IntegerType.get()));
        ForeignTable table = ForeignTable.create("unknown_" + format, 3, optional(1, "none", Types.UnknownType.get()), optional(2, "id", Types.IntegerType.get()), optional(3, "r", struct));
        table.append(row(null, 1, row(null, 10)));
        String name = table.name();
        run("ALTER TABLE %s SET PROPERTIES format = '%s', sorted_by = ARRAY['id']".formatted(name, format), "INSERT INTO %s VALUES (NULL, 2, ROW(NULL, 20)), (NULL, 3, NULL)".formatted(name));
        run("UPDATE %s SET id = 4 WHERE id = 3 AND none IS NULL".formatted(name));
        assertThat(lines("TABLE " + name)).containsExactlyInAnyOrder("null|1|[null, 10]", "null|2|[null, 20]", "null|4|null");
        assertThat(lines("SELECT count(none), count(r.none), count(*) FROM " + name)).containsExactly("0|0|3");
        assertThat(lines("SELECT id FROM %s WHERE none IS NOT NULL".formatted(name))).isEmpty();

        run("ALTER TABLE %s EXECUTE optimize".formatted(name), "SHOW CREATE TABLE " + name, "SHOW STATS FOR " + name, "TABLE \"%s$files\"".formatted(name));
        try (CloseableIterable<Record> records = IcebergGenerics.read(load(name)).build()) {
            assertThat(records).extracting(Object::toString).containsExactly("Record(null, 1, Record(null, 10))", "Record(null, 2, Record(null, 20))", "Record(null, 4, null)");
        }
    }

    @Test
    public void testUnknownElementsCannotBeWritten()
    {
        ForeignTable.create("unknown_elements", 3, optional(1, "list", Types.ListType.ofOptional(2, Types.UnknownType.get())));
        assertThat(lines("TABLE unknown_elements")).isEmpty();
        assertFails("INSERT INTO unknown_elements VALUES ARRAY[]", NOT_SUPPORTED, "of type unknown");
    }
}
