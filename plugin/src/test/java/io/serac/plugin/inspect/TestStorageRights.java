package io.serac.plugin.inspect;

import io.serac.plugin.ExtendedPlugin;
import io.serac.plugin.TestingLake;
import io.trino.Session;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.filesystem.TrinoFileSystemFactory;
import io.trino.filesystem.TrinoInputFile;
import io.trino.filesystem.local.LocalFileSystem;
import io.trino.spi.security.Identity;
import org.testng.annotations.BeforeClass;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

import static com.google.common.base.Preconditions.checkState;
import static com.google.inject.multibindings.MapBinder.newMapBinder;
import static io.serac.plugin.TestingLake.lake;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/// The store lets the owner read everything, and anyone else only the schema `open`.
public class TestStorageRights
{
    private Path root;

    @BeforeClass
    public void installPlugin()
            throws IOException
    {
        root = Files.createDirectory(lake().root().resolve("rights"));
        lake().runner().installPlugin(new ExtendedPlugin("guarded", binder -> newMapBinder(binder, String.class, TrinoFileSystemFactory.class).addBinding("file")
                .toInstance(identity -> fileSystem(identity.getUser()))));
    }

    @DataProvider
    public Object[][] settings()
            throws IOException
    {
        Path mappings = Files.writeString(root.resolve("mappings.json"), "{\"mappings\": []}");
        return new Object[][] {
                {"mapped", Map.of(
                        "fs.s3.enabled", "true",
                        "s3.endpoint", "http://127.0.0.1:1",
                        "s3.region", "us-east-1",
                        "s3.aws-access-key", "dummy",
                        "s3.aws-secret-key", "dummy",
                        "s3.security-mapping.enabled", "TRUE",
                        "s3.security-mapping.config-file", mappings.toString())},
                {"token", Map.of("fs.gcs.enabled", "true", "gcs.endpoint", "http://127.0.0.1:1", "gcs.project-id", "dummy", "gcs.auth-type", "access_token")},
        };
    }

    @Test(dataProvider = "settings")
    public void testCachesAnswerOnlyWhomTheStoreWould(String catalog, Map<String, String> settings)
    {
        Map<String, String> properties = new HashMap<>(TestingLake.catalogProperties(root));
        properties.keySet().removeAll(Set.of("fs.local.enabled", "local.location"));
        properties.putAll(settings);
        properties.put("iceberg.jdbc-catalog.catalog-name", catalog);
        lake().runner().createCatalog(catalog, "guarded", properties);
        Session owner = session(catalog, "owner");
        Session other = session(catalog, "other");
        for (String schema : List.of("open", "closed")) {
            lake().rows(owner, "CREATE SCHEMA " + schema);
            lake().rows(owner, "CREATE TABLE %s.pay AS SELECT 7 AS salary".formatted(schema));
        }

        for (String query : List.of("SELECT max(salary) FROM %s.pay", "SHOW STATS FOR %s.pay", "SHOW CREATE TABLE %s.pay", "SELECT record_count FROM %s.\"pay$files\"")) {
            assertThat(lake().rows(owner, query.formatted("closed"))).isNotEmpty();
            assertThatThrownBy(() -> lake().rows(other, query.formatted("closed"))).as(query).hasMessageContainingAll(".metadata.json", "access denied");
            assertThat(lake().rows(other, query.formatted("open"))).isEqualTo(lake().rows(owner, query.formatted("open")));
        }
        String columns = "SELECT table_schema FROM information_schema.columns WHERE column_name = 'salary'";
        assertThat(lake().rows(owner, columns)).containsExactlyInAnyOrder(List.of("open"), List.of("closed"));
        assertThat(lake().rows(other, columns)).containsExactly(List.of("open"));
    }

    private static TrinoFileSystem fileSystem(String user)
    {
        return new LocalFileSystem(Path.of("/"))
        {
            @Override
            public TrinoInputFile newInputFile(Location location)
            {
                checkState(user.equals("owner") || !location.path().contains("/closed/"), "access denied");
                return super.newInputFile(location);
            }
        };
    }

    private static Session session(String catalog, String user)
    {
        return Session.builder(lake().runner().getDefaultSession()).setCatalog(catalog).setIdentity(Identity.ofUser(user)).build();
    }
}
