package io.serac.plugin.ddl;

import com.google.common.base.Splitter;
import io.trino.Session;
import org.testng.annotations.Test;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

import static io.serac.plugin.TestingLake.lake;
import static org.assertj.core.api.Assertions.assertThat;

public class TestSqlManual
{
    @Test
    public void testExamplesRunInOrder()
            throws IOException
    {
        Session session = Session.builder(lake().runner().getDefaultSession()).setSchema("shop").build();
        Pattern.compile("```sql\n(.*?)```", Pattern.DOTALL).matcher(Files.readString(Path.of("../docs/sql.md"))).results()
                .flatMap(block -> Splitter.on(';').trimResults().omitEmptyStrings().splitToStream(block.group(1)))
                .forEach(statement -> lake().rows(session, statement));
        assertThat(lake().rows(session, "SELECT buyer FROM buyers")).containsExactly(List.of("ann"));
    }
}
