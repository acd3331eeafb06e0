package io.serac.server;

import com.google.common.graph.GraphBuilder;
import com.google.common.graph.Graphs;
import com.google.common.graph.MutableGraph;
import com.google.common.io.MoreFiles;
import org.testng.annotations.Test;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipInputStream;

import static org.assertj.core.api.Assertions.assertThat;

public class TestPackaging
{
    private static final Pattern MODULE = Pattern.compile("<artifactId>serac-(?!root)(\\w+)</artifactId>");

    private static final Pattern FEATURE = Pattern.compile("^(?:package|import(?: static)?) io\\.serac\\.plugin\\.([a-z]+)[.;]", Pattern.MULTILINE);
    private static final Map<String, Set<String>> MAY_USE = Map.of(
            "common", Set.of(),
            "format", Set.of("common"),
            "reader", Set.of("common", "format"),
            // The writer's tests read their files back
            "writer", Set.of("common", "format", "reader"),
            "planner", Set.of("common"),
            "catalog", Set.of("common"),
            "plugin", Set.of("common", "format", "reader", "writer", "planner", "catalog"),
            "server", Set.of("plugin", "catalog"),
            "benchmark", Set.of("reader", "writer", "planner", "server"));

    @Test
    public void testDependenciesPointOneWay()
            throws IOException
    {
        List<Path> poms = MoreFiles.listFiles(Checkout.current().home()).stream().map(folder -> folder.resolve("pom.xml")).filter(Files::exists).toList();
        assertThat(poms).isNotEmpty();
        for (Path pom : poms) {
            String module = pom.getParent().getFileName().toString();
            List<String> used = MODULE.matcher(Files.readString(pom)).results().map(match -> match.group(1)).filter(name -> !name.equals(module)).toList();
            assertThat(used).as(module).isSubsetOf(MAY_USE.get(module));
        }
    }

    @Test
    public void testFeaturesFormNoCycle()
            throws IOException
    {
        Path root = Checkout.current().home().resolve("plugin/src/main/java/io/serac/plugin");
        MutableGraph<String> uses = GraphBuilder.directed().build();
        for (Path file : MoreFiles.fileTraverser().breadthFirst(root)) {
            if (Files.isRegularFile(file) && !file.getParent().equals(root)) {
                List<String> features = FEATURE.matcher(Files.readString(file)).results().map(match -> match.group(1)).distinct().toList();
                for (String used : features.subList(1, features.size())) {
                    uses.putEdge(features.getFirst(), used);
                    assertThat(Graphs.hasCycle(uses)).as("%s closes a cycle by using %s", file, used).isFalse();
                }
            }
        }
        assertThat(uses.hasEdgeConnecting("write", "read")).isTrue();
    }

    @Test
    public void testPluginZip()
            throws IOException
    {
        try (ZipFile zip = new ZipFile(Checkout.current().pluginZip().toFile())) {
            assertThat(zip.stream().filter(entry -> !entry.isDirectory()).map(ZipEntry::getName))
                    .allMatch(name -> name.matches("serac-[^/]+/[^/]+\\.jar"), "jars in one folder")
                    .anyMatch(name -> name.contains("serac-plugin"))
                    .noneMatch(name -> name.matches(".*(hadoop|_trino-(hive|iceberg|parquet|spi|main)-|test|junit|assertj|kerb).*"));
        }
        // A new dependency must not bring back what the assembly leaves out
        assertThat(Files.size(Checkout.current().pluginZip())).isLessThan(175_000_000);
    }

    /// Otherwise the order of a folder's files would decide which one runs.
    @Test
    public void testNoClassIsInTwoJars()
            throws IOException
    {
        Map<String, String> jars = new HashMap<>();
        try (ZipFile zip = new ZipFile(Checkout.current().pluginZip().toFile())) {
            for (ZipEntry jar : Collections.list(zip.entries())) {
                try (ZipInputStream files = new ZipInputStream(zip.getInputStream(jar))) {
                    for (ZipEntry file = files.getNextEntry(); file != null; file = files.getNextEntry()) {
                        if (file.getName().endsWith(".class") && !file.getName().endsWith("module-info.class")) {
                            assertThat(jars.put(file.getName(), jar.getName())).as("%s of %s", file, jar).isNull();
                        }
                    }
                }
            }
        }
        assertThat(jars).containsKey("io/serac/plugin/SeracPlugin.class");
    }
}
