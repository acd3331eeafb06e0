package io.serac.plugin.compatibility;

import com.google.common.reflect.ClassPath;
import com.google.inject.Key;
import io.airlift.configuration.Config;
import io.airlift.configuration.LegacyConfig;
import io.trino.connector.CatalogHandle;
import io.trino.connector.ConnectorServicesProvider;
import io.trino.spi.session.PropertyMetadata;
import io.trino.spi.type.Type;
import io.trino.testing.QueryRunner;
import org.testng.annotations.Test;

import java.io.IOException;
import java.lang.reflect.Method;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static io.serac.plugin.TestingLake.lake;
import static org.assertj.core.api.Assertions.assertThat;

/// Fails when an upgrade of Trino brings a name that Serac has not decided on.
public class TestBundledNames
{

    @Test
    public void testCatalogProperties()
            throws IOException
    {
        Set<String> obeyed = settings("io\\.serac\\..*Config");
        List<String> listed = Stream.concat(BundledSettings.IGNORED.stream(), BundledSettings.MISSING.stream().flatMap(missing -> missing.settings().stream())).toList();
        Set<String> bundled = settings("io\\.trino\\.plugin\\.iceberg\\.(?!catalog\\.snowflake).*Config"
                + "|io\\.trino\\.plugin\\.hive\\.((orc|parquet)\\.\\w+(Reader|Writer)|metastore\\.(thrift|glue)\\.(?!ThriftHttp)\\w+)Config"
                + "|io\\.trino\\..*\\.(MemoryFileSystemCache|CachingHiveMetastore|ImpersonationCaching)Config");

        assertThat(bundled).contains("iceberg.file-format", "parquet.writer.block-size", "hive.metastore.uri", "fs.memory-cache.ttl");
        assertThat(listed).doesNotHaveDuplicates().doesNotContainAnyElementsOf(obeyed);
        assertThat(bundled)
                // Trino's file system module reads those of GCS
                .filteredOn(name -> !obeyed.contains(name) && !listed.contains(name) && !name.startsWith("gcs."))
                .isEmpty();
    }

    @Test
    public void testSessionProperties()
    {
        Map<String, Type> bundled = sessionProperties("bundled");
        assertThat(bundled).containsKey("hive_catalog_name");
        assertThat(sessionProperties("lake")).containsAllEntriesOf(bundled);
    }

    private static Map<String, Type> sessionProperties(String catalog)
    {
        QueryRunner runner = lake().runner();
        CatalogHandle handle = runner.inTransaction(session -> runner.getPlannerContext().getMetadata().getCatalogHandle(session, catalog).orElseThrow());
        return runner.getCoordinator().getInstance(Key.get(ConnectorServicesProvider.class)).getConnectorServices(handle).getSessionProperties().values().stream()
                .collect(toImmutableMap(PropertyMetadata::getName, PropertyMetadata::getSqlType));
    }

    private static Set<String> settings(String classNames)
            throws IOException
    {
        Predicate<String> wanted = Pattern.compile(classNames).asMatchPredicate();
        Set<String> names = new HashSet<>();
        for (ClassPath.ClassInfo type : ClassPath.from(TestBundledNames.class.getClassLoader()).getAllClasses()) {
            for (Method method : wanted.test(type.getName()) ? type.load().getMethods() : new Method[0]) {
                Optional.ofNullable(method.getAnnotation(Config.class)).ifPresent(config -> names.add(config.value()));
                Optional.ofNullable(method.getAnnotation(LegacyConfig.class)).ifPresent(legacy -> names.addAll(List.of(legacy.value())));
            }
        }
        return names;
    }
}
