package io.serac.writer;

import io.serac.writer.RandomTable.Leaf;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.DateType;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.DoubleType;
import io.trino.spi.type.Int128;
import io.trino.spi.type.MapType;
import io.trino.spi.type.RealType;
import io.trino.spi.type.RowType;
import io.trino.spi.type.TimeType;
import io.trino.spi.type.TimestampType;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.UuidType;
import io.trino.spi.type.VarbinaryType;
import io.trino.spi.type.VarcharType;
import org.apache.parquet.io.api.Binary;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

/// Has DuckDB print each value of a file through functions of its logical type, and compares the text with what was written.
final class DuckDbCheck
{
    private DuckDbCheck() {}

    static void check(Connection duckDb, Path file, List<WriteField> fields, List<List<Object>> columns)
            throws SQLException
    {
        String select = fields.stream().map(field -> sql(field, field.name())).collect(joining(", "));
        try (PreparedStatement statement = duckDb.prepareStatement("SELECT %s FROM read_parquet(?)".formatted(select))) {
            statement.setString(1, file.toString());
            ResultSet rows = statement.executeQuery();
            for (int row = 0; row < columns.getFirst().size(); row++) {
                assertThat(rows.next()).isTrue();
                for (int column = 0; column < fields.size(); column++) {
                    assertThat(rows.getString(column + 1)).as("%s", fields.get(column).type()).isEqualTo(text(fields.get(column), columns.get(column).get(row)));
                }
            }
            assertThat(rows.next()).isFalse();
        }
    }

    private static String sql(WriteField field, String value)
    {
        List<WriteField> children = field.children();
        String item = "x" + field.id();
        String list = "'[' || coalesce(array_to_string(list_transform(%s, lambda " + item + ": %s), ','), '') || ']'";
        String text = switch (field.type()) {
            case RowType _ -> children.stream().map(child -> sql(child, "struct_extract(%s, '%s')".formatted(value, child.name()))).collect(joining(" || ';' || "));
            case ArrayType _ -> list.formatted(value, sql(children.getFirst(), item));
            case MapType _ -> list.formatted(
                    "map_entries(%s)".formatted(value),
                    sql(children.getFirst(), "struct_extract(%s, 'key')".formatted(item)) + " || '=' || " + sql(children.getLast(), "struct_extract(%s, 'value')".formatted(item)));
            case RealType _, DoubleType _ -> "coalesce(try_cast(floor(%s::DOUBLE * 1024) AS BIGINT)::VARCHAR, replace(%1$s::VARCHAR, '-nan', 'nan'))".formatted(value);
            case DateType _ -> "%s - DATE '1970-01-01'".formatted(value);
            case TimeType _ -> "epoch_us(%s)".formatted(value);
            case TimestampType timestamp -> (timestamp.isShort() ? "epoch_us(%s)" : "epoch_ns(%s)").formatted(value);
            case TimestampWithTimeZoneType timestamp -> (timestamp.getPrecision() == 6 ? "epoch_us(%s)" : "epoch_ns(%s)").formatted(value);
            case UuidType _ -> "replace(%s::VARCHAR, '-', '')".formatted(value);
            case VarcharType _, VarbinaryType _ -> "lower(hex(%s))".formatted(value);
            case DecimalType _ -> "replace(%s::VARCHAR, '.', '')::HUGEINT".formatted(value);
            default -> value;
        };
        return "(CASE WHEN %s IS NULL THEN 'null' ELSE (%s)::VARCHAR END)".formatted(value, text);
    }

    private static String text(WriteField field, Object value)
    {
        List<WriteField> children = field.children();
        return switch (value) {
            case null -> "null";
            case List<?> items when field.type() instanceof RowType -> IntStream.range(0, items.size()).mapToObj(i -> text(children.get(i), items.get(i))).collect(joining(";"));
            case List<?> items when field.type() instanceof ArrayType -> items.stream().map(item -> text(children.getFirst(), item)).collect(joining(",", "[", "]"));
            case List<?> pairs -> pairs.stream()
                    .map(pair -> text(children.getFirst(), ((List<?>) pair).getFirst()) + "=" + text(children.getLast(), ((List<?>) pair).getLast()))
                    .collect(joining(",", "[", "]"));
            case Leaf(Int128 decimal, Object _) -> decimal.toString();
            case Leaf(Object _, Binary binary) -> HexFormat.of().formatHex(binary.getBytes());
            case Leaf(Object _, Number number) when number instanceof Float || number instanceof Double -> text(number.doubleValue());
            default -> ((Leaf) value).parquet().toString();
        };
    }

    private static String text(double number)
    {
        if (Double.isFinite(number)) {
            return Long.toString((long) Math.floor(number * 1024));
        }
        return Double.isNaN(number) ? "nan" : number > 0 ? "inf" : "-inf";
    }
}
