package io.serac.server;

import com.google.common.io.MoreFiles;
import org.testng.annotations.AfterClass;
import org.testng.annotations.BeforeClass;
import org.testng.annotations.Test;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.LocalDate;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

import static com.google.common.collect.Iterables.getOnlyElement;
import static io.serac.server.SharedServerTest.TIME_LIMIT;
import static io.serac.server.Sql.await;
import static io.serac.server.Sql.execute;
import static io.serac.server.Sql.query;
import static io.serac.server.Sql.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/// The calls that tools such as DBeaver make, on the packaged plugin in a real server.
@Test(timeOut = TIME_LIMIT)
public class TestJdbcClients
        extends SharedServerTest
{
    private Connection connection;
    private DatabaseMetaData metadata;

    @BeforeClass
    public void createTables()
            throws SQLException
    {
        connection = connect();
        metadata = connection.getMetaData();
        execute(connection,
                "CREATE SCHEMA tools",
                "USE lake.tools",
                """
                CREATE TABLE products (
                    id bigint NOT NULL COMMENT 'The key', name varchar COMMENT 'Größe', price decimal(12, 2), added date,
                    changed timestamp(6) with time zone, tags array(varchar), size row(width double, unit varchar))
                COMMENT 'What we sell' WITH (partitioning = ARRAY['month(added)'])
                """,
                "CREATE TABLE numbers AS SELECT n FROM UNNEST(sequence(1, 10000)) AS t(n)");
    }

    @AfterClass
    public void disconnect()
            throws SQLException
    {
        connection.close();
    }

    public void testNavigatorTree()
            throws SQLException
    {
        assertThat(metadata.getDatabaseProductVersion()).isEqualTo(Checkout.version("trino"));
        assertThat(rows(metadata.getCatalogs())).contains("lake", "tpch");
        assertThat(rows(metadata.getSchemas("lake", "%"), "TABLE_SCHEM")).contains("information_schema", "tools");
        assertThat(rows(metadata.getTables("lake", "tools", "%", new String[] {"TABLE", "VIEW"}), "TABLE_NAME", "TABLE_TYPE"))
                .containsExactly("numbers,TABLE", "products,TABLE");
        assertThat(rows(metadata.getTypeInfo(), "TYPE_NAME")).contains("bigint", "varchar");
        assertThat(rows(metadata.getPrimaryKeys("lake", "tools", "products"))).isEmpty();
    }

    public void testColumnsAndComments()
            throws SQLException
    {
        assertThat(rows(metadata.getColumns("lake", "tools", "products", "%"), "COLUMN_NAME", "TYPE_NAME", "IS_NULLABLE", "REMARKS")).containsExactly(
                "id,bigint,NO,The key",
                "name,varchar,YES,Größe",
                "price,decimal(12,2),YES,NULL",
                "added,date,YES,NULL",
                "changed,timestamp(6) with time zone,YES,NULL",
                "tags,array(varchar),YES,NULL",
                "size,row(\"width\" double, \"unit\" varchar),YES,NULL");
        assertThat(query(connection, "SELECT table_name, comment FROM system.metadata.table_comments WHERE catalog_name = 'lake' AND schema_name = 'tools'"))
                .containsExactlyInAnyOrder("products,What we sell", "numbers,NULL");
        assertThat(getOnlyElement(query(connection, "SHOW CREATE TABLE products"))).contains("COMMENT 'What we sell'", "month(added)");
    }

    public void testBrokenTableHidesNoOther()
            throws SQLException, IOException
    {
        execute(connection, "CREATE SCHEMA damaged", "CREATE TABLE damaged.broken (a integer)", "CREATE TABLE damaged.whole (b integer)");
        for (Path file : MoreFiles.listFiles(launcher.folder().resolve(WAREHOUSE).resolve("damaged/broken/metadata"))) {
            if (file.toString().endsWith(".metadata.json")) {
                Files.writeString(file, "{");
            }
        }
        assertThat(rows(metadata.getColumns("lake", "damaged", "%", "%"), "TABLE_NAME", "COLUMN_NAME")).containsExactly("whole,b");
        assertThatThrownBy(() -> query(connection, "SELECT * FROM damaged.broken")).hasMessageContaining(".metadata.json");
    }

    public void testPreparedStatements()
            throws SQLException
    {
        LocalDate day = LocalDate.of(2024, 2, 29);
        try (PreparedStatement insert = connection.prepareStatement("INSERT INTO products (id, name, price, added) VALUES (?, ?, ?, ?)")) {
            for (int id = 1; id <= 2; id++) {
                insert.setLong(1, id);
                insert.setString(2, "it's №" + id);
                insert.setBigDecimal(3, new BigDecimal("9.95"));
                insert.setObject(4, day.plusDays(id - 1));
                insert.addBatch();
            }
            assertThat(insert.executeBatch()).containsExactly(1, 1);
        }
        try (PreparedStatement update = connection.prepareStatement("UPDATE products SET price = ? WHERE id = ?")) {
            update.setNull(1, Types.DECIMAL);
            update.setLong(2, 1);
            assertThat(update.executeUpdate()).isEqualTo(1);
        }
        try (PreparedStatement select = connection.prepareStatement("SELECT id, name, price FROM products WHERE added = ?")) {
            assertThat(select.getParameterMetaData().getParameterType(1)).isEqualTo(Types.DATE);
            assertThat(select.getMetaData().getColumnType(3)).isEqualTo(Types.DECIMAL);
            select.setObject(1, day);
            assertThat(rows(select.executeQuery())).containsExactly("1,it's №1,NULL");
            select.setObject(1, day.plusDays(1));
            assertThat(rows(select.executeQuery())).containsExactly("2,it's №2,9.95");
        }
    }

    public void testRowLimit()
            throws SQLException
    {
        try (Statement statement = connection.createStatement()) {
            statement.setMaxRows(200);
            assertThat(rows(statement.executeQuery("SELECT * FROM numbers"))).hasSize(200);
        }
    }

    public void testCancel()
            throws Exception
    {
        String endless = "SELECT sum(a.n * b.n % c.n) FROM numbers a, numbers b, numbers c";
        String state = "SELECT state FROM system.runtime.queries WHERE query = '%s'".formatted(endless);
        try (Statement statement = connection.createStatement();
                ExecutorService executor = Executors.newSingleThreadExecutor()) {
            Future<List<String>> result = executor.submit(() -> rows(statement.executeQuery(endless)));
            await(connection, state, "RUNNING");
            while (!result.isDone()) {
                // The driver can cancel only once it has the query's results in hand
                statement.cancel();
                Thread.sleep(100);
            }
            assertThatThrownBy(result::get).hasCauseInstanceOf(SQLException.class);
        }
        await(connection, state, "FAILED");
        assertThat(query(connection, "SELECT sum(n) FROM numbers")).containsExactly("50005000");
    }
}
