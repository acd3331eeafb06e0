package io.serac.plugin.archive;

import io.serac.catalog.Service;
import io.serac.catalog.TemporaryFolderTest;
import io.trino.Session;
import io.trino.spi.security.Identity;
import org.testng.annotations.BeforeClass;
import org.testng.annotations.Test;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static io.serac.plugin.TestingLake.lake;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

public class TestArchiveService
        extends TemporaryFolderTest
{
    @BeforeClass
    public void start()
            throws Exception
    {
        String endpoint = closeLater(Service.moto(root)).awaitAddress();
        try (HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()) {
            client.send(HttpRequest.newBuilder(URI.create(endpoint + "/cold")).PUT(HttpRequest.BodyPublishers.noBody()).build(), HttpResponse.BodyHandlers.discarding());
        }
        Path rules = Files.writeString(root.resolve("rules.json"), """
                {"functions": [{"privileges": ["EXECUTE"]}], "tables": [
                  {"user": "outsider", "privileges": ["OWNERSHIP"]},
                  {"user": "reader", "privileges": ["OWNERSHIP", "SELECT"]},
                  {"privileges": ["OWNERSHIP", "SELECT", "INSERT", "DELETE", "UPDATE"]}]}""");
        lake().runner().createCatalog("cold", "serac", Map.of(
                "iceberg.catalog.type", "hadoop",
                "iceberg.hadoop-catalog.warehouse", "s3://cold",
                "iceberg.security", "file",
                "security.config-file", rules.toString(),
                "fs.s3.enabled", "true",
                "s3.endpoint", endpoint,
                "s3.region", "us-east-1",
                "s3.path-style-access", "true",
                "s3.aws-access-key", "dummy",
                "s3.aws-secret-key", "dummy"));
        rows("CREATE SCHEMA db");
    }

    @Test
    public void testArchiveAndRestore()
    {
        create("trips");
        assertThat(figures("trips EXECUTE archive_files('Archive', 1)")).isEqualTo(Map.of("too_recent_files_count", 2L));
        assertThat(figures("trips EXECUTE archive_files(storage_type => 'Archive', dry_run => true)")).containsEntry("archived_files_count", 2L);
        assertThat(figures("trips EXECUTE archive_files('Archive') WHERE fare = 10")).isEqualTo(Map.of("partly_matching_files_count", 1L));
        assertThat(status("trips")).containsExactly(List.of("STANDARD", "readable", 2L));

        assertThat(figures("trips EXECUTE archive_files('archive') WHERE city = 'a b'"))
                .isEqualTo(Map.of("archived_files_count", 1L, "archived_bytes", rows("SELECT total_size FROM \"trips$partitions\" WHERE partition.city = 'a b'").getFirst().getFirst()));
        assertThat(rows("SELECT partition, storage_class, status FROM TABLE(system.check_archive_status('db', 'trips', true))"))
                .containsExactlyInAnyOrder(List.of("city=a+b", "GLACIER", "archived"), List.of("city=c", "STANDARD", "readable"));
        assertThat(rows("SELECT sum(fare) FROM trips WHERE city = 'c'")).containsExactly(List.of(70L));
        assertThatThrownBy(() -> rows("TABLE trips")).hasMessageContaining("is archived").hasMessageContaining("restore_files");

        assertThat(figures("trips EXECUTE restore_files WHERE city = 'c'")).isEqualTo(Map.of("not_archived_files_count", 1L));
        assertThat(figures("trips EXECUTE restore_files(dry_run => true)")).containsEntry("started_files_count", 1L);
        assertThat(figures("trips EXECUTE restore_files WHERE fare = 10")).isEqualTo(Map.of("started_files_count", 1L));
        assertThat(figures("trips EXECUTE restore_files")).containsEntry("restored_files_count", 1L);
        assertThat(status("trips")).containsExactly(List.of("STANDARD", "readable", 2L));
        assertThat(rows("SELECT sum(fare) FROM trips")).containsExactly(List.of(100L));
    }

    @Test
    public void testOnlyDataFilesMove()
    {
        create("changed");
        rows("DELETE FROM changed WHERE fare = 10");
        assertThat(figures("changed EXECUTE archive_files('STANDARD_IA')")).containsEntry("archived_files_count", 2L);
        assertThat(status("changed")).containsExactly(List.of("STANDARD_IA", "readable", 2L));
        assertThat(figures("changed EXECUTE archive_files('STANDARD_IA')")).isEqualTo(Map.of("already_archived_files_count", 2L));
        assertThat(rows("SELECT sum(fare) FROM changed")).containsExactly(List.of(90L));
    }

    @Test
    public void testRefusals()
    {
        create("kept");
        assertThatThrownBy(() -> figures("kept EXECUTE archive_files('ice')")).hasMessageContaining("storage_type must be");
        assertThatThrownBy(() -> figures("kept EXECUTE archive_files('Archive', -1)")).hasMessageContaining("start_days");
        assertThatThrownBy(() -> figures("kept EXECUTE archive_files('Archive') WHERE to_hex(md5(to_utf8(city))) = 'x'")).hasMessageContaining("WHERE");
        for (String procedure : List.of("archive_files('Archive')", "restore_files")) {
            assertThatThrownBy(() -> lake().rows(as("reader"), "ALTER TABLE kept EXECUTE " + procedure)).hasMessageStartingWith("Access Denied");
        }
        assertThatThrownBy(() -> lake().rows(as("outsider"), "SELECT * FROM TABLE(system.check_archive_status('db', 'kept'))")).hasMessageStartingWith("Access Denied");
        assertThat(status("kept")).containsExactly(List.of("STANDARD", "readable", 2L));
    }

    private static void create(String table)
    {
        rows("CREATE TABLE %s WITH (partitioning = ARRAY['city']) AS SELECT * FROM (VALUES ('a b', 10), ('a b', 20), ('c', 30), ('c', 40)) AS t(city, fare)".formatted(table));
    }

    private static List<List<Object>> status(String table)
    {
        return rows("SELECT storage_class, status, file_count FROM TABLE(system.check_archive_status('db', '%s'))".formatted(table));
    }

    /// Those that are not zero.
    private static Map<Object, Object> figures(String call)
    {
        return rows("ALTER TABLE " + call).stream().filter(row -> !row.getLast().equals(0L)).collect(toImmutableMap(List::getFirst, List::getLast));
    }

    private static List<List<Object>> rows(String sql)
    {
        return lake().rows(as("owner"), sql);
    }

    private static Session as(String user)
    {
        return Session.builder(lake().runner().getDefaultSession()).setCatalog("cold").setIdentity(Identity.ofUser(user)).build();
    }
}
