package io.serac.planner;

import com.google.common.primitives.Bytes;
import com.sun.management.ThreadMXBean;
import io.serac.common.filter.Filter;
import io.serac.planner.ModelTable.Detail;
import io.serac.planner.split.ScanFile;
import io.trino.spi.TrinoException;
import io.trino.spi.predicate.Domain;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableProperties;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

import static io.serac.common.SeracErrorCode.ICEBERG_INVALID_METADATA;
import static io.serac.common.SeracErrorCode.ICEBERG_MISSING_METADATA;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static org.apache.avro.file.DataFileConstants.SYNC_SIZE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

public class TestDamagedManifests
{
    // Avro's encoding of a length of about 500 million
    private static final byte[] HUGE_LENGTH = {(byte) 0xFE, (byte) 0xFF, (byte) 0xFF, (byte) 0xDF, 0x03};

    /// A table, and the one of its files that a test damages.
    private record Victim(ModelTable model, String path, byte[] bytes)
    {
        static Victim of(boolean manifestList, String codec)
                throws IOException
        {
            ModelTable model = new ModelTable(2, List.of(ColumnKind.TEXT));
            model.iceberg().updateProperties().set("write.manifest.compression-codec", codec).set(TableProperties.AVRO_COMPRESSION, codec).commit();
            model.partitionBy("c1", "truncate[2]");
            model.append(Detail.FULL, "north", "south", null);
            Snapshot snapshot = model.iceberg().currentSnapshot();
            String path = manifestList ? snapshot.manifestListLocation() : snapshot.allManifests(model.io()).getFirst().path();
            try (InputStream in = model.io().newInputFile(path).newStream()) {
                return new Victim(model, path, in.readAllBytes());
            }
        }

        int headerLength()
        {
            return Bytes.indexOf(bytes, Arrays.copyOfRange(bytes, bytes.length - SYNC_SIZE, bytes.length)) + SYNC_SIZE;
        }

        List<ScanFile> plan()
        {
            return ModelTable.plan(model.scan(Filter.in(model.column("c1"), Domain.notNull(VARCHAR))));
        }

        List<ScanFile> planWith(byte[] content)
        {
            model.io().addFile(path, content);
            return plan();
        }
    }

    @DataProvider
    public Object[][] files()
    {
        return new Object[][] {{true, "gzip"}, {false, "gzip"}, {false, "uncompressed"}, {false, "zstd"}, {false, "snappy"}};
    }

    @Test(dataProvider = "files")
    public void testMissingFile(boolean manifestList, String codec)
            throws IOException
    {
        Victim victim = Victim.of(manifestList, codec);
        assertThat(victim.plan()).hasSize(2);
        victim.model().io().deleteFile(victim.path());
        assertThatThrownBy(victim::plan).hasMessageContaining(victim.path())
                .isInstanceOfSatisfying(TrinoException.class, e -> assertThat(e.getErrorCode()).isEqualTo(ICEBERG_MISSING_METADATA.toErrorCode()));
    }

    @Test(dataProvider = "files")
    public void testCutFile(boolean manifestList, String codec)
            throws IOException
    {
        Victim victim = Victim.of(manifestList, codec);
        int header = victim.headerLength();
        for (int length = 0; length < victim.bytes().length; length += length < header - 100 ? 97 : 1) {
            byte[] cut = Arrays.copyOf(victim.bytes(), length);
            assertThatThrownBy(() -> victim.planWith(cut)).as("length %s", length).hasMessageContaining(victim.path())
                    .isInstanceOfSatisfying(TrinoException.class, e -> assertThat(e.getErrorCode()).isEqualTo(ICEBERG_INVALID_METADATA.toErrorCode()));
        }
    }

    /// Avro has no checksum for most codecs, so some damage goes unseen. The rest must be a coded error, and none may cost much memory.
    @Test(dataProvider = "files")
    public void testOverwrittenBytes(boolean manifestList, String codec)
            throws IOException
    {
        Victim victim = Victim.of(manifestList, codec);
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        victim.plan();
        Random random = new Random(1);
        int header = victim.headerLength();
        int refused = 0;
        for (int position = 0; position < victim.bytes().length - HUGE_LENGTH.length; position += position > 40 && position < header - 100 ? 61 : 1) {
            for (byte[] damage : List.of(HUGE_LENGTH, new byte[] {(byte) random.nextInt(128)})) {
                byte[] damaged = victim.bytes().clone();
                System.arraycopy(damage, 0, damaged, position, damage.length);
                long allocated = threads.getCurrentThreadAllocatedBytes();
                try {
                    victim.planWith(damaged);
                }
                catch (TrinoException e) {
                    // A damaged list may name a manifest that does not exist
                    assertThat(e.getErrorCode()).isIn(ICEBERG_INVALID_METADATA.toErrorCode(), ICEBERG_MISSING_METADATA.toErrorCode());
                    assertThat(e).hasMessageContaining(manifestList ? "Manifest" : victim.path());
                    refused++;
                }
                assertThat(threads.getCurrentThreadAllocatedBytes() - allocated).as("bytes allocated after damage at %s, where the header has %s", position, header).isLessThan(100 << 20);
            }
        }
        assertThat(refused).isGreaterThan(100);
    }
}
