package io.serac.plugin.listing;

import io.serac.plugin.LocalFileIo;
import org.testng.annotations.Test;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

import static io.serac.plugin.TestingLake.lake;
import static org.assertj.core.api.Assertions.assertThat;

public class TestListings
{
    @Test
    public void testNeverStale()
    {
        lake().rows("CREATE SCHEMA listing_fresh");
        lake().rows("CREATE TABLE listing_fresh.orders (a integer) COMMENT 'first'");
        assertThat(columns("listing_fresh")).containsExactly(List.of("orders", "a"));
        assertThat(comments("listing_fresh")).containsExactly(List.of("orders", "first"));

        lake().rows("ALTER TABLE bundled.listing_fresh.orders RENAME COLUMN a TO b");
        lake().rows("COMMENT ON TABLE bundled.listing_fresh.orders IS 'second'");
        lake().rows("ALTER TABLE bundled.listing_fresh.orders RENAME TO sales");
        assertThat(columns("listing_fresh")).containsExactly(List.of("sales", "b"));
        assertThat(comments("listing_fresh")).containsExactly(List.of("sales", "second"));

        lake().rows("DROP TABLE bundled.listing_fresh.sales");
        lake().rows("CREATE TABLE bundled.listing_fresh.sales (c integer) COMMENT 'third'");
        assertThat(columns("listing_fresh")).containsExactly(List.of("sales", "c"));
        assertThat(comments("listing_fresh")).containsExactly(List.of("sales", "third"));
    }

    @Test
    public void testBrokenTableIsLeftOutUntilRepaired()
            throws IOException
    {
        lake().rows("CREATE SCHEMA listing_broken");
        lake().rows("CREATE TABLE bundled.listing_broken.broken (a integer)");
        lake().rows("CREATE TABLE listing_broken.whole (b integer)");
        Path file = LocalFileIo.path((String) lake().value("SELECT max(file) FROM bundled.listing_broken.\"broken$metadata_log_entries\""));
        byte[] content = Files.readAllBytes(file);

        Files.writeString(file, "{");
        assertThat(columns("listing_broken")).containsExactly(List.of("whole", "b"));
        Files.write(file, content);
        assertThat(columns("listing_broken")).containsExactly(List.of("broken", "a"), List.of("whole", "b"));
    }

    private static List<List<Object>> columns(String schema)
    {
        return lake().rows("SELECT table_name, column_name FROM information_schema.columns WHERE table_schema = '%s' ORDER BY 1".formatted(schema));
    }

    private static List<List<Object>> comments(String schema)
    {
        return lake().rows("SELECT table_name, comment FROM system.metadata.table_comments WHERE catalog_name = 'lake' AND schema_name = '%s'".formatted(schema));
    }
}
