package io.serac.plugin;

import com.google.common.collect.Maps;
import io.trino.Session;
import io.trino.testing.MaterializedResult;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

import static io.serac.plugin.TestingLake.lake;

/// Runs the `sql` blocks of the README and the manual. A page's blocks run in order, in an empty catalog with the schema `db`.
public class TestDocumentation
{
    private static final Path PROJECT = Path.of("..");
    private static final Pattern BLOCK = Pattern.compile("^```sql\\R(.*?)^```", Pattern.MULTILINE | Pattern.DOTALL);
    private static final Pattern STATEMENT = Pattern.compile("(?:'[^']*+'|\"[^\"]*+\"|--.*+|[^;])++");
    private static final Pattern USE = Pattern.compile("USE (?:\\w+\\.)?(\\w+)");

    @DataProvider
    public Iterator<Object> pages()
            throws IOException
    {
        try (Stream<Path> top = Files.list(PROJECT); Stream<Path> manual = Files.walk(PROJECT.resolve("docs"))) {
            return Stream.concat(top, manual).filter(file -> file.toString().endsWith(".md") && !statements(file).isEmpty()).sorted().<Object>map(file -> file).toList().iterator();
        }
    }

    @Test(dataProvider = "pages")
    public void testExamplesRun(Path page)
            throws IOException
    {
        String catalog = "docs_" + page.getFileName().toString().toLowerCase(Locale.ENGLISH).replaceAll("\\W", "_");
        lake().runner().createCatalog(catalog, "serac", TestingLake.catalogProperties(Files.createDirectory(lake().root().resolve(catalog))));
        Session session = Session.builder(lake().runner().getDefaultSession()).setCatalog(catalog).build();
        lake().rows(session, "CREATE SCHEMA db");

        for (String statement : statements(page)) {
            MaterializedResult result;
            try {
                result = lake().runner().execute(session, statement.replaceAll("\\blake\\.", catalog + "."));
            }
            catch (RuntimeException e) {
                throw new AssertionError("%s: %s: %s".formatted(page, statement, e.getMessage()), e);
            }
            // As a client does
            Session.SessionBuilder next = Session.builder(session);
            USE.matcher(statement).results().forEach(use -> next.setSchema(use.group(1)));
            Maps.filterKeys(result.getSetSessionProperties(), name -> name.startsWith(catalog + "."))
                    .forEach((name, value) -> next.setCatalogSessionProperty(catalog, name.substring(catalog.length() + 1), value));
            session = next.build();
        }
    }

    private static List<String> statements(Path page)
    {
        try {
            return BLOCK.matcher(Files.readString(page)).results()
                    .flatMap(block -> STATEMENT.matcher(block.group(1)).results())
                    .map(statement -> statement.group().strip())
                    .filter(statement -> !statement.replaceAll("--.*", "").isBlank())
                    .toList();
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
