package io.serac.catalog.backend;

import io.serac.catalog.CatalogTable;
import io.serac.catalog.TemporaryFolderTest;
import io.serac.catalog.TestingCatalog;
import org.testng.annotations.Test;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

import static io.serac.catalog.TestingCatalog.append;
import static io.serac.catalog.TestingCatalog.with;
import static org.assertj.core.api.Assertions.assertThat;

public class TestMetadataCache
        extends TemporaryFolderTest
{
    @Test
    public void testCommitFillsCache()
    {
        for (Map<String, String> properties : List.of(TestingCatalog.sqlite(root), TestingCatalog.hadoop("/warehouse"))) {
            TestingCatalog server = start(properties);
            CatalogTable table = server.create(server.newName());
            append(table.table(), 1);
            assertThat(server.load(table.name()).metadata()).isSameAs(server.load(table.name()).metadata());
            assertThat(server.get(MetadataCache.class).getMissCount()).isZero();
        }
    }

    @Test
    public void testOtherTableUnderSameNameSizeAndTime()
            throws IOException
    {
        TestingCatalog server = start(TestingCatalog.hadoop("/warehouse"));
        CatalogTable table = server.create(server.newName());
        Path file = path(table.metadata().metadataFileLocation());
        FileTime modified = Files.getLastModifiedTime(file);
        String uuid = UUID.randomUUID().toString();
        Files.writeString(file, Files.readString(file).replace(table.metadata().uuid(), uuid));
        Files.setLastModifiedTime(file, modified);
        assertThat(server.load(table.name()).metadata().uuid()).isEqualTo(uuid);
    }

    @Test
    public void testBounded()
    {
        TestingCatalog server = start(with(TestingCatalog.hadoop("/warehouse"), "serac.metadata-cache.max-size", "8kB"));
        List<CatalogTable> tables = Stream.generate(() -> server.create(server.newName())).limit(10).toList();
        tables.forEach(table -> append(table.table(), 1));
        assertThat(tables).allMatch(table -> server.rows(table.name()) == 1);
        assertThat(server.get(MetadataCache.class).getSizeInBytes()).isBetween(1L, 8192L);
    }

    private TestingCatalog start(Map<String, String> properties)
    {
        return closeLater(new TestingCatalog(properties, TestingCatalog.disk(root)));
    }
}
