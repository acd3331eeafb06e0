package io.serac.plugin.inspect;

import io.serac.plugin.TestingLake;
import io.trino.Session;
import io.trino.spi.connector.Connector;
import io.trino.spi.security.Identity;
import org.testng.annotations.BeforeClass;
import org.testng.annotations.Test;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

import static io.serac.plugin.TestingLake.lake;
import static io.trino.spi.type.BigintType.BIGINT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/// Each user owns the schema and every table but `guarded_source`, and differs in what they may see of that.
public class TestProcedureAccess
{
    private static final List<String> RESTRICTED = List.of("outsider", "partial", "masked", "filtered");
    private static final String CATALOG = "guarded_procedures";

    @BeforeClass
    public void createCatalog()
            throws IOException
    {
        lake().rows("CREATE TABLE guarded_source WITH (location = '%s/source') AS SELECT 1 AS k, 'hush' AS secret".formatted(folder()));
        Path rules = Files.writeString(lake().root().resolve("procedure-rules.json"), """
                {"schemas": [{"owner": true}], "functions": [{"privileges": ["EXECUTE"]}], "procedures": [{"privileges": ["EXECUTE"]}], "tables": [
                  {"user": "outsider", "table": "guarded_source", "privileges": []},
                  {"user": "partial", "table": "guarded_source", "privileges": ["SELECT", "INSERT", "DELETE"], "columns": [{"name": "secret", "allow": false}]},
                  {"user": "masked", "table": "guarded_source", "privileges": ["SELECT", "INSERT", "DELETE"], "columns": [{"name": "secret", "mask": "'x'"}]},
                  {"user": "filtered", "table": "guarded_source", "privileges": ["SELECT", "INSERT", "DELETE"], "filter": "k > 1"},
                  {"privileges": ["SELECT", "INSERT", "DELETE", "UPDATE", "OWNERSHIP"]}]}""");
        Map<String, String> properties = new HashMap<>(TestingLake.catalogProperties(lake().root()));
        properties.putAll(Map.of("iceberg.security", "file", "security.config-file", rules.toString()));
        lake().runner().createCatalog(CATALOG, "serac", properties);
    }

    /// The names come from the connector, so that a new procedure is tested too.
    @Test
    public void testNoTableProcedureIsOpenToAnOutsider()
    {
        assertThat(connector().getTableProcedures()).isNotEmpty()
                .allSatisfy(procedure -> assertDenied("outsider", "ALTER TABLE guarded_source EXECUTE " + procedure.getName()));
    }

    @Test
    public void testNoProcedureIsOpenToAnOutsider()
    {
        assertThat(connector().getProcedures())
                .filteredOn(procedure -> !procedure.getArguments().isEmpty() && !procedure.getArguments().getFirst().isOptional())
                .isNotEmpty()
                .allSatisfy(procedure -> assertDenied("outsider", procedure.getArguments().stream()
                        .skip(2)
                        .filter(argument -> !argument.isOptional())
                        .map(argument -> argument.getType().equals(BIGINT) ? ", 1" : ", 'x'")
                        .collect(Collectors.joining("", "CALL system.%s('db', 'guarded_source'".formatted(procedure.getName()), ")"))));
    }

    @Test
    public void testFunctionsAndFiguresNeedAllOfTheTable()
    {
        for (String user : RESTRICTED) {
            assertThat(connector().getTableFunctions()).isNotEmpty().allSatisfy(function -> assertDenied(
                    user,
                    "SELECT * FROM TABLE(system.%s('db', 'guarded_source'%s))".formatted(function.getName(), function.getName().equals("table_changes") ? ", 1, 1" : "")));
            for (String call : List.of("optimize(dry_run => true)", "archive_files", "restore_files")) {
                assertThatThrownBy(() -> lake().rows(as(user), "ALTER TABLE guarded_source EXECUTE " + call)).as("%s by %s", call, user)
                        .hasMessageFindingMatch("^Access Denied|not supported for table with (row filter|column masks)");
            }
        }
    }

    @Test
    public void testFilesCannotBeReadThroughAnotherTable()
    {
        lake().rows("CREATE TABLE guarded_receiver (k integer, secret varchar)");
        String register = "CALL system.register_table('db', 'guarded_twin', '%s')";
        String add = "ALTER TABLE guarded_receiver EXECUTE add_files('%s', 'PARQUET', 'true')";
        String file = (String) lake().value("SELECT \"$path\" FROM guarded_source");
        for (String user : RESTRICTED) {
            assertDenied(user, register.formatted(folder() + "/source"));
            assertDenied(user, add.formatted(folder() + "/source/data"));
        }
        for (String spelling : List.of(folder().replace("file:", "local:") + "//source/", folder().substring("file://".length()) + "/other/../source")) {
            assertDenied("outsider", register.formatted(spelling));
            assertDenied("outsider", add.formatted(spelling));
        }
        assertDenied("outsider", add.formatted(file));
        assertDenied("outsider", add.formatted(folder()));

        lake().rows(as("reader"), add.formatted(file));
        lake().rows(as("reader"), register.formatted(folder() + "/source"));
        assertThat(lake().rows("SELECT secret FROM guarded_twin UNION ALL SELECT secret FROM guarded_receiver")).containsExactly(List.of("hush"), List.of("hush"));
    }

    /// These are answered from cached manifests, without a data file.
    @Test
    public void testWarmCachesChangeNothing()
    {
        List<String> queries = List.of("SELECT count(*) FROM guarded_source", "SELECT max(secret) FROM guarded_source", "SHOW STATS FOR guarded_source", "SELECT * FROM \"guarded_source$files\"");
        for (String sql : queries) {
            assertThat(lake().rows(as("reader"), sql)).isNotEmpty();
            assertDenied("outsider", sql);
        }
        assertThat(lake().rows(as("filtered"), queries.getFirst())).containsExactly(List.of(0L));
        assertThat(lake().rows(as("masked"), queries.get(1))).containsExactly(List.of("x"));
        assertDenied("partial", queries.get(1));
    }

    private static String folder()
    {
        return "file://" + lake().root().resolve("guarded");
    }

    private static Connector connector()
    {
        return lake().runner().getCoordinator().getConnector(CATALOG);
    }

    private static void assertDenied(String user, String sql)
    {
        assertThatThrownBy(() -> lake().rows(as(user), sql), "%s by %s", sql, user).hasMessageStartingWith("Access Denied");
    }

    private static Session as(String user)
    {
        return Session.builder(lake().runner().getDefaultSession()).setCatalog(CATALOG).setIdentity(Identity.ofUser(user)).build();
    }
}
