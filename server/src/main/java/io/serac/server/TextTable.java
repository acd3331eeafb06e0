package io.serac.server;

import com.google.common.base.Strings;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

/// Rows of text in aligned columns, which also reads as a Markdown table.
public record TextTable(List<String> header, List<List<String>> rows)
{
    public static TextTable of(ResultSet results)
            throws SQLException
    {
        List<String> header = new ArrayList<>();
        for (int column = 1; column <= results.getMetaData().getColumnCount(); column++) {
            header.add(results.getMetaData().getColumnLabel(column));
        }
        List<List<String>> rows = new ArrayList<>();
        while (results.next()) {
            List<String> row = new ArrayList<>();
            for (int column = 1; column <= header.size(); column++) {
                row.add(requireNonNullElse(results.getString(column), "NULL"));
            }
            rows.add(row);
        }
        return new TextTable(header, rows);
    }

    @Override
    public String toString()
    {
        int[] widths = IntStream.range(0, header.size())
                .map(column -> Stream.concat(Stream.of(header), rows.stream()).mapToInt(row -> row.get(column).length()).max().orElseThrow())
                .toArray();
        List<String> rule = IntStream.of(widths).mapToObj("-"::repeat).toList();
        return Stream.concat(Stream.of(header, rule), rows.stream())
                .map(row -> IntStream.range(0, widths.length)
                        .mapToObj(column -> Strings.padEnd(row.get(column), widths[column], ' '))
                        .collect(joining(" | ", "| ", " |\n")))
                .collect(joining());
    }
}
