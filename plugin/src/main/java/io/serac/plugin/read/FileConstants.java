package io.serac.plugin.read;

import io.serac.planner.schema.Column;
import io.serac.planner.schema.HiddenColumn;
import io.serac.planner.schema.Layout;
import io.serac.planner.split.ScanFile;
import io.trino.filesystem.TrinoInputFile;
import io.trino.spi.predicate.NullableValue;
import io.trino.spi.type.DateTimeEncoding;
import io.trino.spi.type.Type;

import java.util.Optional;

import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.spi.type.TimeZoneKey.UTC_KEY;

/// The columns that have one value in all rows of a data file, known without opening it.
record FileConstants(ScanFile file, Layout layout, FileReader files)
        implements FileRequest.Constants
{
    @Override
    public Optional<NullableValue> find(int fieldId, Type type)
    {
        return HiddenColumn.withId(fieldId)
                .filter(HiddenColumn::sameForWholeFile)
                .map(hidden -> NullableValue.of(type, switch (hidden) {
                    case PATH -> utf8Slice(file.file().path());
                    case PARTITION -> utf8Slice(layout.display(file.partition()));
                    default -> DateTimeEncoding.packDateTimeWithZone(files.ask(file.file(), TrinoInputFile::lastModified).toEpochMilli(), UTC_KEY);
                }))
                .or(() -> layout.identityValue(file.partition(), fieldId, type));
    }

    /// Empty unless the column is constant. It may be a computed one.
    Optional<NullableValue> find(Column column)
    {
        return layout.calendarValue(file.partition(), column).or(() -> find(column.id(), column.type()));
    }

    /// Whether [#find(Column)] has a value. This asks nothing of the storage.
    boolean covers(Column column)
    {
        return column.hidden().filter(HiddenColumn::sameForWholeFile).isPresent() || find(column).isPresent();
    }
}
