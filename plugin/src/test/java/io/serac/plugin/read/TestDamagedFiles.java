package io.serac.plugin.read;

import com.google.common.collect.Sets;
import io.serac.plugin.LocalFileIo;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.types.Types.IntegerType;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;

import static io.serac.common.SeracErrorCode.ICEBERG_BAD_DATA;
import static io.serac.common.SeracErrorCode.ICEBERG_FILESYSTEM_ERROR;
import static io.serac.common.SeracErrorCode.ICEBERG_INVALID_METADATA;
import static io.serac.common.SeracErrorCode.ICEBERG_MISSING_DATA;
import static io.serac.common.SeracErrorCode.ICEBERG_MISSING_METADATA;
import static io.serac.plugin.TestingLake.lake;
import static io.serac.plugin.read.ForeignTable.row;
import static io.trino.testing.assertions.TrinoExceptionAssert.assertTrinoExceptionThrownBy;
import static java.util.Locale.ENGLISH;
import static org.apache.iceberg.types.Types.NestedField.optional;

public class TestDamagedFiles
{
    private enum Damage
    {
        MISSING, CUT, OVERWRITTEN
    }

    private enum Target
    {
        DATA, POSITION_DELETES, EQUALITY_DELETES, VECTOR, MANIFEST, MANIFEST_LIST
    }

    @DataProvider
    public Object[][] cases()
    {
        return Sets.cartesianProduct(EnumSet.allOf(Target.class), EnumSet.allOf(Damage.class)).stream().map(List::toArray).toArray(Object[][]::new);
    }

    @Test(dataProvider = "cases")
    public void testErrorNamesTheFile(Target target, Damage damage)
            throws IOException
    {
        ForeignTable table = ForeignTable.create("damaged_%s_%s".formatted(target, damage).toLowerCase(ENGLISH), target == Target.VECTOR ? 3 : 2, optional(1, "k", IntegerType.get()));
        DataFile data = table.append(row(1), row(2), row(3));
        DeleteFile deletes = switch (target) {
            case VECTOR -> table.deletionVector(data, 1);
            case EQUALITY_DELETES -> table.equalityDeletes(data, table.table().schema(), List.of(1), List.of(row(2)));
            default -> table.positionDeletes(List.of(data), 1);
        };
        table.commit(deletes);
        Snapshot snapshot = table.table().currentSnapshot();
        Path file = LocalFileIo.path(switch (target) {
            case DATA -> data.location();
            case MANIFEST -> snapshot.deleteManifests(table.table().io()).getFirst().path();
            case MANIFEST_LIST -> snapshot.manifestListLocation();
            default -> deletes.location();
        });

        byte[] bytes = Files.readAllBytes(file);
        switch (damage) {
            case MISSING -> Files.delete(file);
            case CUT -> Files.write(file, Arrays.copyOf(bytes, target == Target.VECTOR ? 10 : bytes.length - 20));
            case OVERWRITTEN -> {
                Arrays.fill(bytes, 8, bytes.length - 16, (byte) 0x5A);
                Files.write(file, bytes);
            }
        }

        assertTrinoExceptionThrownBy(() -> lake().rows("SELECT k FROM " + table.name()))
                .hasErrorCode(ICEBERG_BAD_DATA, ICEBERG_MISSING_DATA, ICEBERG_INVALID_METADATA, ICEBERG_MISSING_METADATA, ICEBERG_FILESYSTEM_ERROR)
                .hasMessageContaining(file.getFileName().toString());
    }
}
