package io.serac.catalog.backend;

import io.serac.catalog.CatalogTable;
import io.serac.catalog.TemporaryFolderTest;
import io.serac.catalog.TestingCatalog;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.inmemory.InMemoryFileIO;
import org.apache.iceberg.types.Types;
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
import static org.assertj.core.api.Assertions.assertThatThrownBy;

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
    public void testCachedVersionEqualsItsFile()
            throws IOException
    {
        for (Map<String, String> properties : List.of(TestingCatalog.sqlite(root), TestingCatalog.hadoop("/warehouse"))) {
            TestingCatalog server = start(properties);
            CatalogTable created = server.create(server.newName());
            Table table = created.table();
            List<Runnable> changes = List.of(
                    () -> append(table, 1),
                    () -> table.manageSnapshots().createTag("first", table.currentSnapshot().snapshotId()).commit(),
                    () -> append(table, 2),
                    () -> append(table, 3),
                    () -> table.updateSchema().addColumn("day", Types.DateType.get()).commit(),
                    () -> table.updateSpec().addField("day").commit(),
                    () -> table.expireSnapshots().expireSnapshotId(table.currentSnapshot().parentId()).commit(),
                    () -> table.manageSnapshots().setCurrentSnapshot(table.snapshot("first").snapshotId()).commit());
            for (Runnable change : changes) {
                change.run();
                TableMetadata cached = server.load(created.name()).metadata();
                assertThat(cached.changes()).isEmpty();
                assertThat(TableMetadataParser.toJson(cached)).isEqualTo(Files.readString(path(cached.metadataFileLocation())));
            }
            assertThat(server.get(MetadataCache.class).getMissCount()).isZero();
        }
    }

    @Test
    public void testManifestListsDoNotPileUp()
    {
        TestingCatalog server = start(TestingCatalog.sqlite(root));
        CatalogTable table = server.create(server.newName());
        append(table.table(), 1);
        append(table.table(), 2);
        append(table.table(), 3);
        List<Snapshot> snapshots = server.load(table.name()).metadata().snapshots();
        // A snapshot that still had its list would not ask the storage
        assertThat(snapshots.subList(0, 2)).allSatisfy(snapshot -> assertThatThrownBy(() -> snapshot.allManifests(new InMemoryFileIO())).isInstanceOf(NotFoundException.class));
    }

    @Test
    public void testUnreadableVersionIsNotCommitted()
    {
        for (Map<String, String> properties : List.of(TestingCatalog.sqlite(root), TestingCatalog.hadoop("/warehouse"))) {
            TestingCatalog server = start(properties);
            CatalogTable table = server.create(server.newName());
            append(table.table(), 1);
            assertThatThrownBy(() -> table.table().updateProperties().set("k".repeat(100_000), "v").commit()).hasMessageContaining("Name length");
            server.get(MetadataCache.class).flush();
            assertThat(server.rows(table.name())).isEqualTo(1);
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
