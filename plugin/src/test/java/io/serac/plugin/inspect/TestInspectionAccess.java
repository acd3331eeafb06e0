package io.serac.plugin.inspect;

import com.google.common.collect.Iterables;
import io.serac.plugin.TestingLake;
import io.trino.Session;
import io.trino.spi.security.Identity;
import org.testng.annotations.BeforeClass;
import org.testng.annotations.Test;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

import static io.serac.plugin.TestingLake.lake;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/// Each user here may read every metadata table by name, and differs in what they may see of the table itself.
public class TestInspectionAccess
{
    private static final List<String> RELATIONS = List.of("TABLE(system.ancestors_of('db', 'inspect_guarded'))", "\"inspect_guarded$files\"", "\"inspect_guarded$partitions\"", "\"inspect_guarded$snapshots\"");

    @BeforeClass
    public void createCatalog()
            throws IOException
    {
        lake().rows(lake().bundled(), "CREATE TABLE inspect_guarded AS SELECT 1 AS k, 'hush' AS secret");
        Path rules = Files.writeString(lake().root().resolve("inspection-rules.json"), """
                {"schemas": [], "functions": [{"privileges": ["EXECUTE"]}], "tables": [
                  {"user": "outsider", "table": "inspect_guarded", "privileges": []},
                  {"user": "partial", "table": "inspect_guarded", "privileges": ["SELECT"], "columns": [{"name": "secret", "allow": false}]},
                  {"user": "masked", "table": "inspect_guarded", "privileges": ["SELECT"], "columns": [{"name": "secret", "mask": "'x'"}]},
                  {"user": "filtered", "table": "inspect_guarded", "privileges": ["SELECT"], "filter": "k > 1"},
                  {"privileges": ["SELECT"]}]}""");
        Map<String, String> properties = new HashMap<>(TestingLake.catalogProperties(lake().root()));
        properties.putAll(Map.of("iceberg.security", "file", "security.config-file", rules.toString()));
        lake().runner().createCatalog("inspect_guarded", "serac", properties);
    }

    @Test
    public void testOnlyFullReadersGetThrough()
    {
        long snapshot = (long) lake().value("SELECT snapshot_id FROM \"inspect_guarded$refs\"");
        String changes = "(SELECT count(*) FROM TABLE(system.table_changes('db', 'inspect_guarded', %s, %s)) HAVING count(k) = 0)".formatted(snapshot, snapshot);
        for (String relation : Iterables.concat(RELATIONS, List.of(changes))) {
            String sql = "SELECT count(*) FROM " + relation;
            assertThat(lake().rows(as("reader"), sql)).containsExactly(List.of(1L));
            for (String user : List.of("outsider", "partial", "masked", "filtered")) {
                assertThatThrownBy(() -> lake().rows(as(user), sql)).as("%s on %s", user, relation).hasMessageStartingWith("Access Denied");
            }
        }
    }

    @Test
    public void testHiddenTablesAreNotListed()
    {
        String sql = "SELECT table_name FROM system.iceberg_tables";
        assertThat(lake().rows(as("reader"), sql)).contains(List.of("inspect_guarded"));
        assertThat(lake().rows(as("outsider"), sql)).doesNotContain(List.of("inspect_guarded"));
    }

    private static Session as(String user)
    {
        return Session.builder(lake().runner().getDefaultSession()).setCatalog("inspect_guarded").setIdentity(Identity.ofUser(user)).build();
    }
}
