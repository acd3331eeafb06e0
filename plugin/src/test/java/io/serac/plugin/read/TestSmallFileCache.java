package io.serac.plugin.read;

import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoInput;
import io.trino.filesystem.TrinoInputFile;
import io.trino.filesystem.memory.MemoryFileSystem;
import io.trino.spi.security.BasicPrincipal;
import io.trino.spi.security.ConnectorIdentity;
import io.trino.spi.security.SelectedRole;
import org.testng.annotations.Test;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/// The file changes between reads, so the answer tells where it came from.
public class TestSmallFileCache
{
    private static final Location LOCATION = Location.of("memory:///data.parquet");
    private static final ConnectorIdentity ALICE = ConnectorIdentity.ofUser("alice");

    @Test
    public void testBytesServeOnlyWhoFetchedThem()
            throws IOException
    {
        List<ConnectorIdentity> identities = List.of(
                ALICE,
                ConnectorIdentity.ofUser("bob"),
                ConnectorIdentity.forUser("alice").withGroups(Set.of("staff")).build(),
                ConnectorIdentity.forUser("alice").withEnabledSystemRoles(Set.of("staff")).build(),
                ConnectorIdentity.forUser("alice").withPrincipal(new BasicPrincipal("staff")).build(),
                ConnectorIdentity.forUser("alice").withConnectorRole(new SelectedRole(SelectedRole.Type.ROLE, Optional.of("staff"))).build(),
                ConnectorIdentity.forUser("alice").withExtraCredentials(Map.of("key", "one")).build(),
                ConnectorIdentity.forUser("alice").withExtraCredentials(Map.of("key", "two")).build(),
                ConnectorIdentity.forUser("alice").withExtraCredentials(Map.of("keyt", "wo")).build());
        SmallFileCache cache = new SmallFileCache(1 << 20);
        for (int index = 0; index < identities.size(); index++) {
            assertThat(read(cache, identities.get(index), "table", 10, index)).isEqualTo(index);
            assertThat(read(cache, identities.get(index), "table", 10, 99)).isEqualTo(index);
        }
    }

    @Test
    public void testRecreatedTable()
            throws IOException
    {
        SmallFileCache cache = new SmallFileCache(1 << 20);
        assertThat(read(cache, ALICE, "old", 10, 1)).isEqualTo(1);
        assertThat(read(cache, ALICE, "new", 10, 2)).isEqualTo(2);
    }

    @Test
    public void testLimits()
            throws IOException
    {
        SmallFileCache roomy = new SmallFileCache(100 << 20);
        read(roomy, ALICE, "table", 9 << 20, 1);
        assertThat(read(roomy, ALICE, "table", 9 << 20, 2)).isEqualTo(2);

        SmallFileCache tight = new SmallFileCache(10_000);
        for (int table = 0; table < 100; table++) {
            read(tight, ALICE, "table" + table, 1000, 1);
        }
        assertThat(tight.entries().getRetainedBytes()).isBetween(1L, 10_000L);
    }

    @Test
    public void testFailureIsNotKept()
            throws IOException
    {
        SmallFileCache cache = new SmallFileCache(1 << 20);
        TrinoInputFile missing = cache.wrap(new MemoryFileSystem().newInputFile(LOCATION), new ReadCaches.FileKey("table", LOCATION.toString(), 10), SmallFileCache.reader(ALICE));
        assertThatThrownBy(() -> missing.newInput().readFully(0, 10)).isInstanceOf(FileNotFoundException.class);
        assertThat(read(cache, ALICE, "table", 10, 1)).isEqualTo(1);
    }

    private static int read(SmallFileCache cache, ConnectorIdentity identity, String table, int size, int storedValue)
            throws IOException
    {
        byte[] bytes = new byte[size];
        bytes[size - 1] = (byte) storedValue;
        MemoryFileSystem store = new MemoryFileSystem();
        store.newOutputFile(LOCATION).createOrOverwrite(bytes);
        TrinoInputFile file = cache.wrap(store.newInputFile(LOCATION), new ReadCaches.FileKey(table, LOCATION.toString(), size), SmallFileCache.reader(identity));
        try (TrinoInput input = file.newInput()) {
            return input.readFully(0, size).getByte(size - 1);
        }
    }
}
