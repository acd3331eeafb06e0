package io.serac.plugin.ref;

import org.apache.iceberg.Schema;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.types.Types;
import org.testng.annotations.Test;

import static io.serac.plugin.ddl.Statements.assertBothRead;
import static io.serac.plugin.ddl.Statements.assertFails;
import static io.serac.plugin.ddl.Statements.iceberg;
import static io.serac.plugin.ddl.Statements.lines;
import static io.serac.plugin.ddl.Statements.load;
import static io.serac.plugin.ddl.Statements.run;
import static io.serac.plugin.ddl.Statements.runBundled;
import static io.trino.spi.StandardErrorCode.INVALID_ARGUMENTS;
import static org.assertj.core.api.Assertions.assertThat;

public class TestRefs
{
    @Test
    public void testBranchesAndTags()
    {
        runBundled("CREATE TABLE ref_life AS SELECT 1 AS k, 'a' AS old");
        long first = load("ref_life").currentSnapshot().snapshotId();
        run("CREATE BRANCH early IN TABLE ref_life");
        runBundled("INSERT INTO ref_life VALUES (2, 'b')");
        run(
                "CREATE BRANCH other IN TABLE ref_life FROM early",
                "ALTER TABLE ref_life EXECUTE create_tag(tag => 'v1', snapshot_id => %s)".formatted(first),
                "ALTER TABLE ref_life EXECUTE create_tag(tag => 'v2')");
        assertThat(lines("SHOW BRANCHES IN TABLE ref_life")).containsExactlyInAnyOrder("main", "early", "other");
        assertBothRead("SELECT k FROM ref_life FOR VERSION AS OF 'other'", "1");
        assertBothRead("SELECT k FROM ref_life FOR VERSION AS OF 'v2'", "1", "2");

        assertFails("ALTER BRANCH main IN TABLE ref_life FAST FORWARD TO early", INVALID_ARGUMENTS, "ancestor");
        assertFails("DROP BRANCH main IN TABLE ref_life", INVALID_ARGUMENTS, "main");
        assertFails("CREATE OR REPLACE BRANCH v1 IN TABLE ref_life", INVALID_ARGUMENTS, "a tag has that name");
        assertFails("ALTER TABLE ref_life EXECUTE create_tag('early')", INVALID_ARGUMENTS, "already exists");
        assertFails("ALTER TABLE ref_life EXECUTE create_tag('v3', 123)", INVALID_ARGUMENTS, "123");
        assertFails("ALTER TABLE ref_life EXECUTE drop_tag('early')", INVALID_ARGUMENTS, "early");

        run("ALTER TABLE ref_life DROP COLUMN old", "ALTER TABLE ref_life ADD COLUMN fresh date");
        assertThat(lines("SELECT * FROM ref_life FOR VERSION AS OF 'v1' WHERE old = 'a'")).containsExactly("1|a");
        assertThat(lines("SELECT * FROM ref_life FOR VERSION AS OF 'early' WHERE fresh IS NULL")).containsExactly("1|null");

        run("ALTER BRANCH early IN TABLE ref_life FAST FORWARD TO main", "CREATE OR REPLACE BRANCH other IN TABLE ref_life", "ALTER TABLE ref_life EXECUTE drop_tag('v1')");
        assertThat(load("ref_life").refs().values()).hasSize(4).extracting(SnapshotRef::snapshotId).containsOnly(load("ref_life").currentSnapshot().snapshotId());
        run("DROP BRANCH other IN TABLE ref_life");
        assertThat(load("ref_life").refs()).containsOnlyKeys("main", "early", "v2");
    }

    @Test
    public void testTableWithoutSnapshots()
    {
        iceberg().createTable(TableIdentifier.of("db", "ref_empty"), new Schema(Types.NestedField.optional(1, "k", Types.IntegerType.get())));
        assertFails("ALTER TABLE ref_empty EXECUTE create_tag('v1')", INVALID_ARGUMENTS, "no snapshot");
        run("CREATE BRANCH audit IN TABLE ref_empty", "ALTER BRANCH main IN TABLE ref_empty FAST FORWARD TO audit");
        assertThat(load("ref_empty").refs()).containsOnlyKeys("main", "audit");
    }
}
