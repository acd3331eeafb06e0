package io.serac.reader;

import com.google.common.collect.Lists;
import io.airlift.slice.Slice;
import io.serac.common.filter.Filter;
import io.serac.common.filter.LikePattern;
import io.serac.reader.RandomField.Picked;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeUtils;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;

import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.stream.Collectors.joining;

/// A file with a random schema, content and layout, and the rows that it holds.
record RandomFile(List<RandomField> fields, List<List<Object>> rows, byte[] bytes)
{
    static RandomFile create(Random random, int rowCount, int depth)
    {
        return create(random, rowCount, depth, false);
    }

    /// @param bare whether pages have neither compression nor checksums
    static RandomFile create(Random random, int rowCount, int depth, boolean bare)
    {
        List<RandomField> fields = IntStream.rangeClosed(0, random.nextInt(5)).mapToObj(index -> new RandomField(random, "c" + index, depth, random.nextInt(5) > 0)).toList();
        MessageType schema = MessageTypeParser.parseMessageType(fields.stream().map(RandomField::declaration).collect(joining(" ", "message test { ", " }")));
        List<Group> groups = new ArrayList<>();
        List<List<Object>> rows = new ArrayList<>();
        for (int row = 0; row < rowCount; row++) {
            groups.add(new SimpleGroup(schema));
            rows.add(fields.stream().map(field -> field.generate(random, groups.getLast())).toList());
        }

        ParquetProperties.Builder properties = ParquetProperties.builder()
                .withWriterVersion(oneOf(random, WriterVersion.values()))
                .withDictionaryEncoding(random.nextInt(3) > 0)
                .withDictionaryPageSize(oneOf(random, 512, 1 << 20))
                .withExtendedByteStreamSplitEncoding(random.nextInt(4) == 0)
                .withPageRowCountLimit(oneOf(random, 1 + rowCount / 200, 100, 777, 20_000))
                .withMinRowCountForPageSizeCheck(1)
                .withPageSize(oneOf(random, 2048, 1 << 20))
                .withPageWriteChecksumEnabled(random.nextBoolean() && !bare)
                .withColumnIndexTruncateLength(oneOf(random, 3, 64))
                .withStatisticsTruncateLength(oneOf(random, 3, 1000))
                .withStatisticsEnabled(random.nextInt(8) > 0)
                .withBloomFilterEnabled(random.nextInt(3) == 0)
                .withMaxBloomFilterBytes(4096);
        if (random.nextInt(5) == 0) {
            FileWriting.withDeltaLengthStrings(properties);
        }
        CompressionCodecName codec = oneOf(random, CompressionCodecName.UNCOMPRESSED, CompressionCodecName.ZSTD, CompressionCodecName.SNAPPY, CompressionCodecName.GZIP, CompressionCodecName.LZ4_RAW);
        byte[] bytes = FileWriting.write(schema, properties.build(), bare ? CompressionCodecName.UNCOMPRESSED : codec, Lists.partition(groups, 1 + rowCount / oneOf(random, 1, 1, 2, 5)));
        return new RandomFile(fields, rows, random.nextInt(3) == 0 ? FileWriting.withoutPageIndexes(bytes) : bytes);
    }

    @SafeVarargs
    static <T> T oneOf(Random random, T... options)
    {
        return options[random.nextInt(options.length)];
    }

    Picked anyColumn(Random random, FileField.Struct schema)
    {
        int index = random.nextInt(fields.size());
        return fields.get(index).projectAnyPart(random, schema.fields().get(index)).ofField(index);
    }

    /// Conditions are built from the file's own values, so that they hit its bounds.
    Filter<Picked> anyFilter(Random random, FileField.Struct schema, int depth)
    {
        if (depth > 0 && random.nextInt(3) == 0) {
            List<Filter<Picked>> terms = IntStream.range(0, 2 + random.nextInt(2)).mapToObj(_ -> anyFilter(random, schema, depth - 1)).toList();
            return random.nextBoolean() ? Filter.and(terms) : Filter.or(terms);
        }
        Picked column = random.nextInt(30) == 0 ? RandomField.constant() : anyColumn(random, schema);
        Type type = column.projection().type();
        List<Object> values = random.ints(oneOf(random, 1, 1, 2, 2, 4, 12, 300), 0, rows.size())
                .mapToObj(row -> column.apply(rows.get(row)))
                .filter(value -> value != null && !(value instanceof List) && !TypeUtils.isFloatingPointNaN(type, value))
                .toList();
        if (values.isEmpty() || random.nextInt(12) == 0) {
            return Filter.in(column, random.nextBoolean() ? Domain.onlyNull(type) : Domain.notNull(type));
        }
        if (type == VARCHAR && random.nextBoolean()) {
            String text = ((Slice) values.getFirst()).toStringUtf8();
            String head = text.substring(0, random.nextInt(text.length() + 1));
            String part = head.substring(random.nextInt(head.length() + 1));
            String tail = text.substring(random.nextInt(text.length() + 1));
            String pattern = oneOf(random, head + "%", "%" + part + "%", "%" + tail, head + "%" + tail, "%" + part + "%" + tail + "%");
            return new Filter.Like<>(column, LikePattern.parse(pattern, Optional.empty()).orElseThrow(), random.nextInt(4) == 0);
        }
        ValueSet set = ValueSet.copyOf(type, values);
        if (random.nextBoolean()) {
            // Each value switches between inside and outside
            set = ValueSet.none(type);
            for (Object value : values.subList(0, Math.min(values.size(), 12))) {
                ValueSet above = ValueSet.ofRanges(random.nextBoolean() ? Range.greaterThan(type, value) : Range.greaterThanOrEqual(type, value));
                set = set.subtract(above).union(above.subtract(set));
            }
        }
        return Filter.in(column, Domain.create(random.nextInt(4) == 0 ? set.complement() : set, random.nextInt(5) == 0));
    }

    boolean matches(Filter<Picked> filter, int row)
    {
        return switch (filter) {
            case Filter.In<Picked> in when in.column().apply(rows.get(row)) instanceof List -> in.domain().getValues().isAll();
            case Filter.Leaf<Picked> leaf -> leaf.matches(leaf.column().apply(rows.get(row)));
            case Filter.And<Picked> and -> and.terms().stream().allMatch(term -> matches(term, row));
            case Filter.Or<Picked> or -> or.terms().stream().anyMatch(term -> matches(term, row));
        };
    }

    static Filter<Projection> onProjections(Filter<Picked> filter)
    {
        return filter.rewrite(leaf -> leaf.on(leaf.column().projection()));
    }
}
