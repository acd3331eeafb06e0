package io.serac.catalog.nessie;

import io.serac.catalog.CatalogContract;
import io.serac.catalog.Service;
import io.serac.catalog.TestingCatalog;
import io.trino.spi.connector.SchemaTableName;
import org.projectnessie.client.NessieClientBuilder;
import org.projectnessie.client.api.NessieApiV2;
import org.projectnessie.model.Branch;
import org.projectnessie.model.Tag;
import org.testng.annotations.Test;

import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

import static io.serac.catalog.TestingCatalog.append;
import static io.serac.catalog.TestingCatalog.assertFails;
import static io.serac.catalog.TestingCatalog.with;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static org.assertj.core.api.Assertions.assertThat;

public class TestNessieService
        extends CatalogContract
{
    private String uri;

    @Override
    protected Map<String, String> start()
            throws Exception
    {
        String launcher = Path.of("src/test/services/nessie/NessieServer.java").toAbsolutePath().toString();
        uri = closeLater(new Service(root, Service.java("nessie", launcher))).await("(?<=Serving at )\\S+(?=\\R)");
        return Map.of("iceberg.catalog.type", "nessie", "iceberg.nessie-catalog.uri", uri, "iceberg.nessie-catalog.default-warehouse-dir", "file:///warehouse");
    }

    @Override
    protected Set<Feature> features()
    {
        return EnumSet.complementOf(EnumSet.of(Feature.RENAME_SCHEMA));
    }

    @Test
    public void testReferences()
            throws Exception
    {
        SchemaTableName name = server.newName();
        append(server.create(name).table(), 1);
        assertThat(server.load(name).metadata().properties()).containsEntry("gc.enabled", "false");
        try (NessieApiV2 nessie = NessieClientBuilder.createClientBuilder("JavaHttp", null).withUri(uri).build(NessieApiV2.class)) {
            String hash = nessie.getDefaultBranch().getHash();
            nessie.createReference().sourceRefName("main").reference(Branch.of("work", hash)).create();
            nessie.createReference().sourceRefName("main").reference(Tag.of("release", hash)).create();
        }
        TestingCatalog branch = newServer(with(properties, "iceberg.nessie-catalog.ref", "work"));
        TestingCatalog tag = newServer(with(properties, "iceberg.nessie-catalog.ref", "release"));
        append(branch.load(name).table(), 2);
        assertFails(NOT_SUPPORTED, () -> append(tag.load(name).table(), 4));
        assertThat(List.of(server.rows(name), branch.rows(name), tag.rows(name))).containsExactly(1L, 3L, 1L);
    }

    @Test
    public void testWrongSettings()
    {
        assertNamesSetting("iceberg.nessie-catalog.ref", "missing", "iceberg.nessie-catalog.ref");
        assertNamesSetting("iceberg.nessie-catalog.uri", uri + "/missing", "iceberg.nessie-catalog.uri");
    }
}
