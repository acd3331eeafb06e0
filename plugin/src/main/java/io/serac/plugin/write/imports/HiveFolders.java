package io.serac.plugin.write.imports;

import com.google.common.base.Splitter;
import io.serac.planner.schema.IcebergTypes;
import io.serac.planner.schema.Layout;
import io.serac.planner.schema.Partition;
import io.serac.planner.schema.Values;
import io.serac.plugin.write.partition.Partitions;
import io.trino.filesystem.FileEntry;
import io.trino.filesystem.FileIterator;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.filesystem.TrinoInputFile;
import io.trino.spi.TrinoException;
import io.trino.spi.type.BooleanType;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.Decimals;
import io.trino.spi.type.TimestampType;
import io.trino.spi.type.Type;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Conversions;
import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.math.BigDecimal;
import java.net.URLDecoder;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

import static com.google.common.base.Preconditions.checkArgument;
import static io.serac.common.SeracErrorCode.ICEBERG_FILESYSTEM_ERROR;
import static io.serac.common.SeracErrorCode.ICEBERG_INVALID_PARTITION_VALUE;
import static io.trino.spi.StandardErrorCode.NOT_FOUND;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Locale.ENGLISH;
import static java.util.Objects.requireNonNull;

/// Finds data files as Hive lays them out: in a folder `column=value` for each partition column, beside
/// files and folders whose names start with `_` or `.` and that are not data.
public record HiveFolders(TrinoFileSystem fileSystem, Schema schema, Layout layout)
{
    public static final String NULL_VALUE = "__HIVE_DEFAULT_PARTITION__";

    /// What to do about folders that are not partitions.
    public enum Recursion
    {
        TRUE, FALSE, FAIL
    }

    public record Listed(Location location, long size, Partition partition) {}

    /// @param location a folder, or one file
    public List<Listed> list(Location location, Recursion recursion)
    {
        try {
            if (!location.path().isEmpty() && !location.path().endsWith("/") && !fileSystem.directoryExists(location).orElse(false)) {
                TrinoInputFile file = fileSystem.newInputFile(location);
                if (file.exists()) {
                    return List.of(new Listed(location, file.length(), partition(location)));
                }
            }
            FileIterator entries = fileSystem.listFiles(location);
            if (!entries.hasNext() && !fileSystem.directoryExists(location).orElse(false)) {
                throw new TrinoException(NOT_FOUND, "Location not found: " + location);
            }
            List<Listed> files = new ArrayList<>();
            int depth = segments(location).size();
            while (entries.hasNext()) {
                FileEntry entry = entries.next();
                List<String> names = segments(entry.location()).stream().skip(depth).toList();
                List<String> folders = names.subList(0, names.size() - 1).stream().filter(name -> layout.fields().stream().noneMatch(field -> isFolderOf(field, name))).toList();
                if (isHidden(names.getLast()) || folders.stream().anyMatch(HiveFolders::isHidden) || (!folders.isEmpty() && recursion == Recursion.FALSE)) {
                    continue;
                }
                if (!folders.isEmpty() && recursion == Recursion.FAIL) {
                    throw new TrinoException(NOT_SUPPORTED, "Recursive directory must not exist when recursive_directory argument is 'fail': " + entry.location());
                }
                // The listing may spell the scheme its own way
                Location file = location.appendPath(String.join("/", names));
                files.add(new Listed(file, entry.length(), partition(file)));
            }
            return files;
        }
        catch (IOException e) {
            throw new TrinoException(ICEBERG_FILESYSTEM_ERROR, "Cannot list %s: %s".formatted(location, e.getMessage()), e);
        }
    }

    /// The files of a partition that a metastore describes. As in Hive, a missing folder and an empty file hold no rows.
    ///
    /// @param texts unescaped values, by the lower-case names of all the layout's source columns
    public List<Listed> listPartition(Location folder, Map<String, String> texts, Recursion recursion)
    {
        List<@Nullable Object> values = new ArrayList<>();
        for (Layout.Field field : layout.fields()) {
            values.add(field.alwaysNull() ? null : parsed(field, requireNonNull(texts.get(schema.findColumnName(field.sourceId()).toLowerCase(ENGLISH))), "Partition " + texts));
        }
        Partition partition = new Partition(layout.specId(), values);
        try {
            return new HiveFolders(fileSystem, schema, new Layout(layout.specId(), List.of())).list(folder, recursion).stream()
                    .filter(file -> file.size() > 0)
                    .map(file -> new Listed(file.location(), file.size(), partition))
                    .toList();
        }
        catch (TrinoException e) {
            if (e.getErrorCode().equals(NOT_FOUND.toErrorCode())) {
                return List.of();
            }
            throw e;
        }
    }

    private Partition partition(Location file)
    {
        List<@Nullable Object> values = new ArrayList<>();
        for (Layout.Field field : layout.fields()) {
            values.add(field.alwaysNull() ? null : value(field, file));
        }
        return new Partition(layout.specId(), values);
    }

    private @Nullable Object value(Layout.Field field, Location file)
    {
        if (!field.identity()) {
            throw new TrinoException(NOT_SUPPORTED, "Cannot add files to a table partitioned by transform %s of '%s'".formatted(field.transform(), schema.findColumnName(field.sourceId())));
        }
        String folder = segments(file).reversed().stream().skip(1).filter(name -> isFolderOf(field, name)).findFirst()
                .orElseThrow(() -> new TrinoException(ICEBERG_INVALID_PARTITION_VALUE, "File %s is in no folder for partition column '%s'".formatted(file, field.name())));
        return parsed(field, unescape(folder.substring(folder.indexOf('=') + 1)), "Folder '%s' of file %s".formatted(folder, file));
    }

    private static @Nullable Object parsed(Layout.Field field, String text, String origin)
    {
        Type type = field.sourceType().orElseThrow();
        try {
            return text.equals(NULL_VALUE) ? null : Partitions.stored(type, Values.fromIceberg(type, parse(type, text)));
        }
        catch (IllegalArgumentException | ArithmeticException | DateTimeException | UnsupportedOperationException e) {
            throw new TrinoException(ICEBERG_INVALID_PARTITION_VALUE, "%s does not name a value of type %s".formatted(origin, type.getDisplayName()), e);
        }
    }

    private static Object parse(Type type, String text)
    {
        return switch (type) {
            case BooleanType _ -> {
                checkArgument(text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false"));
                yield Boolean.valueOf(text);
            }
            case DecimalType decimal -> {
                BigDecimal value = new BigDecimal(text);
                checkArgument(Math.abs((long) value.scale()) <= Decimals.MAX_PRECISION && value.setScale(decimal.getScale()).precision() <= decimal.getPrecision());
                yield value.setScale(decimal.getScale());
            }
            case TimestampType _ -> (Values.hasNanos(type) ? ChronoUnit.NANOS : ChronoUnit.MICROS).between(LocalDate.EPOCH.atStartOfDay(), LocalDateTime.parse(text.replace(' ', 'T')));
            default -> Conversions.fromPartitionString(IcebergTypes.primitiveToIceberg(type).orElseThrow(), text);
        };
    }

    private boolean isFolderOf(Layout.Field field, String name)
    {
        int equals = name.indexOf('=');
        return equals > 0 && unescape(name.substring(0, equals)).equalsIgnoreCase(schema.findColumnName(field.sourceId()));
    }

    /// Unlike a URL, a folder's name means a plus sign, or a percent sign that starts no escape, as itself.
    private static String unescape(String text)
    {
        return URLDecoder.decode(text.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8);
    }

    private static boolean isHidden(String name)
    {
        return name.startsWith("_") || name.startsWith(".") || name.endsWith("_$folder$");
    }

    private static List<String> segments(Location location)
    {
        return Splitter.on('/').omitEmptyStrings().splitToList(location.path());
    }
}
