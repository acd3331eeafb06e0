package io.serac.catalog;

import com.google.common.collect.Maps;
import io.airlift.configuration.ConfigurationLoader;
import org.testng.annotations.Test;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

import static org.assertj.core.api.Assertions.assertThat;

public class TestExamples
        extends TemporaryFolderTest
{
    /// Starting checks every setting, and connects to nothing.
    @Test
    public void testEachTypeHasExampleThatStarts()
            throws IOException
    {
        Set<CatalogConfig.CatalogType> types = new HashSet<>();
        try (Stream<Path> examples = Files.list(Path.of("../etc/examples"))) {
            for (Path example : examples.toList()) {
                Map<String, String> properties = Maps.filterKeys(ConfigurationLoader.loadPropertiesFrom(example.toString()), key -> key.matches("(iceberg|hive)\\..*"));
                try (TestingCatalog server = new TestingCatalog(Maps.transformValues(properties, value -> value.replace("${ENV:", "")), TestingCatalog.disk(root))) {
                    types.add(server.get(CatalogConfig.class).getType());
                }
            }
        }
        assertThat(types).containsExactlyInAnyOrder(CatalogConfig.CatalogType.values());
    }
}
