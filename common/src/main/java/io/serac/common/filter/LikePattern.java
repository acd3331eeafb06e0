package io.serac.common.filter;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.ValueSet;
import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

import static com.google.common.base.Preconditions.checkArgument;
import static io.airlift.slice.Slices.wrappedBuffer;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.nio.charset.StandardCharsets.UTF_8;

/// A `LIKE` pattern made of literal text and `%`. Patterns with `_` are left to the engine.
public final class LikePattern
{
    private final List<String> segments;
    private final byte[][] literals;

    @JsonCreator
    public LikePattern(@JsonProperty("segments") List<String> segments)
    {
        checkArgument(segments.size() >= 2, "pattern has no wildcard");
        this.segments = List.copyOf(segments);
        this.literals = segments.stream().map(segment -> segment.getBytes(UTF_8)).toArray(byte[][]::new);
    }

    /// Empty for a pattern that has `_`, has no `%`, or misuses its escape character.
    public static Optional<LikePattern> parse(String pattern, Optional<Character> escape)
    {
        List<String> segments = new ArrayList<>();
        StringBuilder segment = new StringBuilder();
        boolean escaped = false;
        for (char character : pattern.toCharArray()) {
            boolean isEscape = escape.isPresent() && character == escape.get();
            if (escaped) {
                if (!isEscape && character != '%' && character != '_') {
                    return Optional.empty();
                }
                segment.append(character);
                escaped = false;
            }
            else if (isEscape) {
                escaped = true;
            }
            else if (character == '_') {
                return Optional.empty();
            }
            else if (character != '%') {
                segment.append(character);
            }
            else if (segments.isEmpty() || !segment.isEmpty()) {
                segments.add(segment.toString());
                segment.setLength(0);
            }
        }
        if (escaped || segments.isEmpty()) {
            return Optional.empty();
        }
        segments.add(segment.toString());
        return Optional.of(new LikePattern(segments));
    }

    /// The text between the `%` signs. The first is anchored at the start and the last at the end; only those two may be empty.
    @JsonProperty
    public List<String> segments()
    {
        return segments;
    }

    /// Whether the pattern is `text%`, so that [#prefixDomain()] holds exactly its matches.
    public boolean onlyPrefix()
    {
        return literals.length == 2 && literals[1].length == 0;
    }

    /// Whether the pattern is `%text%`.
    public boolean onlyInfix()
    {
        return literals.length == 3 && literals[0].length == 0 && literals[2].length == 0;
    }

    /// The values that start with the first segment.
    public Domain prefixDomain()
    {
        if (literals[0].length == 0) {
            return Domain.notNull(VARCHAR);
        }
        // UTF-8 has no 0xFF byte, so this cannot overflow. The bound may not be valid UTF-8: it is only ever compared.
        byte[] end = literals[0].clone();
        end[end.length - 1]++;
        return Domain.create(ValueSet.ofRanges(Range.range(VARCHAR, wrappedBuffer(literals[0]), true, wrappedBuffer(end), false)), false);
    }

    public boolean matches(byte[] bytes, int offset, int length)
    {
        byte[] prefix = literals[0];
        byte[] suffix = literals[literals.length - 1];
        int from = offset + prefix.length;
        int to = offset + length - suffix.length;
        if (from > to || !standsAt(prefix, bytes, offset) || !standsAt(suffix, bytes, to)) {
            return false;
        }
        for (int segment = 1; segment < literals.length - 1; segment++) {
            byte[] literal = literals[segment];
            int last = to - literal.length;
            while (from <= last && (bytes[from] != literal[0] || !standsAt(literal, bytes, from))) {
                from++;
            }
            if (from > last) {
                return false;
            }
            from += literal.length;
        }
        return true;
    }

    private static boolean standsAt(byte[] literal, byte[] bytes, int offset)
    {
        return Arrays.equals(literal, 0, literal.length, bytes, offset, offset + literal.length);
    }

    @Override
    public boolean equals(@Nullable Object other)
    {
        return other instanceof LikePattern pattern && segments.equals(pattern.segments);
    }

    @Override
    public int hashCode()
    {
        return segments.hashCode();
    }

    @Override
    public String toString()
    {
        return String.join("%", segments);
    }
}
