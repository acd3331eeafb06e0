package io.serac.plugin.compatibility;

import com.google.common.reflect.ClassPath;
import io.airlift.configuration.Config;
import io.airlift.configuration.LegacyConfig;
import io.airlift.json.JsonCodec;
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

import static com.google.common.collect.Iterables.getOnlyElement;
import static io.serac.plugin.TestingLake.lake;
import static java.util.function.Predicate.not;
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
    public void testSqlNames()
    {
        List<String> bundled = SqlNames.of("bundled");
        assertThat(bundled).contains("session hive_catalog_name varchar", "execute OPTIMIZE file_size_threshold varchar");
        assertThat(bundled).filteredOn(not(SqlNames.of("lake")::contains)).isEmpty();
    }

    @Test
    public void testInputInfo()
    {
        lake().rows("CREATE TABLE described_input WITH (partitioning = ARRAY['bucket(k, 2)']) AS SELECT 1 AS k");
        List<String> infos = Stream.of("bundled", "lake")
                .map(catalog -> lake().runner().executeWithPlan(lake().runner().getDefaultSession(), "TABLE %s.db.described_input".formatted(catalog)).queryId())
                .map(query -> getOnlyElement(lake().runner().getCoordinator().getQueryManager().getFullQueryInfo(query).getInputs()).connectorInfo().orElseThrow())
                .map(JsonCodec.jsonCodec(Object.class)::toJson)
                .toList();
        JsonCodec<Map<String, Object>> codec = JsonCodec.mapJsonCodec(String.class, Object.class);
        assertThat(codec.fromJson(infos.getLast())).containsKey("snapshotId").isEqualTo(codec.fromJson(infos.getFirst()));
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
