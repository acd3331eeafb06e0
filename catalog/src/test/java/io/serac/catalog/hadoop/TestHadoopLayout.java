package io.serac.catalog.hadoop;

import io.serac.catalog.CatalogTable;
import io.serac.catalog.TemporaryFolderTest;
import io.serac.catalog.TestingCatalog;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.connector.SchemaTableName;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.hadoop.HadoopCatalog;
import org.apache.iceberg.types.Types;
import org.testng.annotations.BeforeClass;
import org.testng.annotations.Test;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

import static io.serac.catalog.TestingCatalog.SCHEMA;
import static io.serac.catalog.TestingCatalog.append;
import static io.serac.catalog.TestingCatalog.assertFails;
import static io.serac.catalog.TestingCatalog.definition;
import static io.serac.catalog.TestingCatalog.rows;
import static io.serac.catalog.TestingSession.SESSION;
import static io.serac.common.SeracErrorCode.ICEBERG_UNSAFE_OPERATION;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

public class TestHadoopLayout
        extends TemporaryFolderTest
{
    private TestingCatalog server;

    @BeforeClass
    public void start()
    {
        server = closeLater(new TestingCatalog(TestingCatalog.hadoop(root.toString()), TestingCatalog.disk(Path.of("/"))));
    }

    /// Iceberg's `HadoopCatalog` is what Spark runs.
    @Test
    public void testTakingTurnsWithIceberg()
    {
        HadoopCatalog iceberg = closeLater(new HadoopCatalog(new Configuration(), "file:" + root));
        TableIdentifier identifier = TableIdentifier.of("Sales", "Orders");
        SchemaTableName name = new SchemaTableName("sales", "orders");
        append(iceberg.createTable(identifier, SCHEMA), 1);
        append(server.load(name).table(), 2);
        assertThat(root.resolve("Sales/Orders/metadata/version-hint.text")).hasContent("3");
        assertThat(root.resolve("Sales/Orders/metadata/.version-hint.text.crc")).doesNotExist();

        iceberg.loadTable(identifier).updateProperties().set("write.metadata.compression-codec", "gzip").commit();
        append(server.load(name).table(), 4);
        append(iceberg.loadTable(identifier), 8);
        assertThat(server.load(name).metadata().metadataFileLocation()).endsWith("/v6.gz.metadata.json");
        assertThat(List.of(server.rows(name), rows(iceberg.loadTable(identifier)))).containsOnly(15L);

        append(server.create(new SchemaTableName("sales", "returns")).table(), 5);
        assertThat(rows(iceberg.loadTable(TableIdentifier.of("Sales", "returns")))).isEqualTo(5);
    }

    @Test
    public void testAnyHint()
            throws IOException
    {
        CatalogTable table = server.create(server.newName());
        Path hint = folder(table).resolve("version-hint.text");
        int rows = 0;
        for (String text : List.of("1", "", "junk", "-1", "99", "2\r\n", "9".repeat(50), "missing")) {
            append(server.load(table.name()).table(), 1);
            assertThat(hint).hasContent(Integer.toString(++rows + 1));
            Files.writeString(hint, text);
            if (text.equals("missing")) {
                Files.delete(hint);
            }
            assertThat(server.rows(table.name())).as(text).isEqualTo(rows);
        }
    }

    @Test
    public void testDeletedVersionIsNotReused()
    {
        CatalogTable stale = server.create(server.newName(), definition(Map.of("write.metadata.delete-after-commit.enabled", "true", "write.metadata.previous-versions-max", "1")));
        Table table = server.load(stale.name()).table();
        for (int commit = 0; commit < 4; commit++) {
            append(table, 1);
        }
        assertThatThrownBy(() -> stale.table().updateSchema().addColumn("late", Types.LongType.get()).commit()).isInstanceOf(CommitFailedException.class);
        assertThat(folder(stale).resolve("v2.metadata.json")).doesNotExist();
        assertThat(server.rows(stale.name())).isEqualTo(4);
    }

    @Test
    public void testDroppingCopyLeavesOriginal()
            throws IOException
    {
        CatalogTable original = server.create(server.newName());
        append(original.table(), 1);
        copyFolder(folder(original).getParent(), root.resolve("copies/orders"));
        SchemaTableName copy = new SchemaTableName("copies", "orders");
        assertFails(ICEBERG_UNSAFE_OPERATION, server.load(copy)::checkWritable);
        server.catalog().dropTable(SESSION, copy);
        assertThat(root.resolve("copies/orders")).isEmptyDirectory();
        assertThat(server.rows(original.name())).isEqualTo(1);
    }

    @Test
    public void testDroppingSchemaDeletesNoData()
            throws IOException
    {
        CatalogTable table = server.create(server.newName());
        Path data = Files.createFile(folder(table).resolveSibling("kept.parquet"));
        server.catalog().dropTable(SESSION, table.name());
        assertFails(StandardErrorCode.SCHEMA_NOT_EMPTY, () -> server.catalog().dropNamespace(SESSION, table.name().getSchemaName())).hasMessageContaining("kept.parquet");
        assertThat(data).exists();
    }

    private Path folder(CatalogTable table)
    {
        return root.resolve(table.name().getSchemaName(), table.name().getTableName(), "metadata");
    }
}
