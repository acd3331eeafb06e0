package io.serac.catalog;

import io.serac.catalog.backend.MetadataCache;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.connector.SchemaTableName;
import org.apache.iceberg.TableMetadata;
import org.testng.annotations.BeforeClass;
import org.testng.annotations.Test;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

import static io.serac.catalog.TestingCatalog.append;
import static io.serac.catalog.TestingCatalog.assertFails;
import static io.serac.catalog.TestingCatalog.definition;
import static io.serac.catalog.TestingCatalog.definitionAt;
import static io.serac.catalog.TestingSession.SESSION;
import static io.serac.common.SeracErrorCode.ICEBERG_INVALID_METADATA;
import static io.serac.common.SeracErrorCode.ICEBERG_MISSING_METADATA;
import static io.serac.common.SeracErrorCode.ICEBERG_UNSAFE_OPERATION;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

public class TestRegistration
        extends TemporaryFolderTest
{
    private TestingCatalog server;

    @BeforeClass
    public void start()
    {
        server = closeLater(new TestingCatalog(TestingCatalog.sqlite(root), TestingCatalog.disk(root)));
    }

    @Test
    public void testCopyIsReadInPlaceAndNeverChanged()
            throws IOException
    {
        CatalogTable original = server.create(server.newName());
        append(original.table(), 3);
        Files.move(path(original.metadata().location()), root.resolve("moved"));

        CatalogTable moved = register("/moved");
        assertThat(TestingCatalog.rows(moved.table())).isEqualTo(3);
        assertThat(moved.identity()).isNotEqualTo(original.identity());
        assertFails(ICEBERG_UNSAFE_OPERATION, moved::checkWritable).hasMessageContainingAll("moved or copied", "file:///moved", original.metadata().location());
        assertFails(ICEBERG_UNSAFE_OPERATION, () -> append(moved.table(), 1));
        assertFails(ICEBERG_UNSAFE_OPERATION, () -> moved.table().updateProperties().set("a", "b").commit());
        assertFails(ICEBERG_UNSAFE_OPERATION, () -> server.catalog().createOrReplaceTable(SESSION, moved.name(), definition(Map.of())));
        assertThat(path(original.metadata().location())).doesNotExist();
    }

    @Test
    public void testTwoLatestFiles()
            throws IOException
    {
        TableMetadata metadata = server.create(server.newName()).metadata();
        Path file = path(metadata.metadataFileLocation());
        Files.copy(file, file.resolveSibling("00000-twin.metadata.json"));
        assertFails(ICEBERG_INVALID_METADATA, () -> register(metadata.location())).hasMessageContainingAll("00000-twin", file.getFileName().toString(), "metadata_file_name");
    }

    @Test
    public void testDroppedTableInSameFolder()
    {
        CatalogTable dropped = server.create(server.newName());
        append(dropped.table(), 1);
        server.catalog().dropTable(SESSION, dropped.name());
        server.create(dropped.name(), definitionAt(dropped.metadata().location(), Map.of()));
        assertFails(ICEBERG_INVALID_METADATA, () -> register(dropped.metadata().location())).hasMessageContaining("more than one table");
    }

    @Test
    public void testTableThatLeftHadoopCatalog()
    {
        TestingCatalog hadoop = closeLater(new TestingCatalog(TestingCatalog.hadoop("file:///spark"), TestingCatalog.disk(root)));
        CatalogTable table = hadoop.create(hadoop.newName());
        for (int commit = 0; commit < 10; commit++) {
            append(table.table(), 1);
        }
        CatalogTable adopted = register(table.metadata().location());
        assertThat(adopted.metadata().metadataFileLocation()).endsWith("/v11.metadata.json");
        append(adopted.table(), 100);
        assertThat(TestingCatalog.rows(register(table.metadata().location()).table())).isEqualTo(110);

        append(table.table(), 1);
        assertFails(ICEBERG_INVALID_METADATA, () -> register(table.metadata().location())).hasMessageContaining("v12.metadata.json");
    }

    @Test
    public void testBadInput()
            throws IOException
    {
        assertFails(ICEBERG_MISSING_METADATA, () -> register("file:///nowhere")).hasMessageContaining("nowhere");
        assertFails(StandardErrorCode.INVALID_PROCEDURE_ARGUMENT, () -> register("relative/path"));
        assertFails(StandardErrorCode.INVALID_PROCEDURE_ARGUMENT, () -> server.catalog().registerTable(SESSION, server.newName(), "/a", Optional.of("../v1.metadata.json")));
        assertFails(ICEBERG_MISSING_METADATA, () -> server.catalog().registerTable(SESSION, server.newName(), "/a", Optional.of("v7.metadata.json"))).hasMessageContaining("v7.metadata.json");

        Path file = Files.createDirectories(root.resolve("damaged/metadata")).resolve("v1.metadata.json");
        for (byte[] content : List.of(new byte[0], "{\"format-version\": 2".getBytes(UTF_8), "{}".getBytes(UTF_8), "[".repeat(100_000).getBytes(UTF_8), new byte[] {0x1F, (byte) 0x8B, 8})) {
            Files.write(file, content);
            assertFails(ICEBERG_INVALID_METADATA, () -> register("/damaged")).hasMessageContaining("damaged/metadata/v1.metadata.json");
        }
    }

    @Test
    public void testDamagedTableCanBeDropped()
            throws IOException
    {
        CatalogTable table = server.create(server.newName());
        Files.delete(path(table.metadata().metadataFileLocation()));
        server.get(MetadataCache.class).flush();
        assertFails(ICEBERG_MISSING_METADATA, () -> server.load(table.name())).hasMessageContaining(table.metadata().metadataFileLocation());
        server.catalog().dropTable(SESSION, table.name());
        assertThat(server.catalog().loadTable(SESSION, table.name())).isEmpty();
    }

    private CatalogTable register(String location)
    {
        SchemaTableName name = server.newName();
        server.catalog().registerTable(SESSION, name, location, Optional.empty());
        return server.load(name);
    }
}
