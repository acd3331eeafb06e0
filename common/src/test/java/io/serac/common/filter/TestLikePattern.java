package io.serac.common.filter;

import org.testng.annotations.Test;

import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;

import static io.airlift.slice.Slices.utf8Slice;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

public class TestLikePattern
{
    @Test
    public void testAgreesWithRegularExpressions()
    {
        Random random = new Random(1);
        for (int round = 0; round < 3000; round++) {
            String text = text(random, "a", "b", "é", "😀", "%") + "%" + text(random, "a", "b", "é", "%");
            LikePattern pattern = LikePattern.parse(text, Optional.empty()).orElseThrow();
            for (int trial = 0; trial < 10; trial++) {
                String value = text(random, "a", "b", "é", "😀") + text(random, "a", "b", "é");
                boolean expected = value.matches(text.replace("%", ".*"));
                byte[] padded = ("a" + value + "b").getBytes(UTF_8);
                assertThat(pattern.matches(padded, 1, padded.length - 2)).as("'%s' LIKE '%s'", value, text).isEqualTo(expected);
                if (expected || pattern.onlyPrefix()) {
                    assertThat(pattern.prefixDomain().includesNullableValue(utf8Slice(value))).as("'%s' has the prefix of '%s'", value, text).isEqualTo(expected);
                }
            }
        }
    }

    @Test
    public void testEscapes()
    {
        assertThat(LikePattern.parse("5!%!_!!%%x", Optional.of('!')).orElseThrow().segments()).containsExactly("5%_!", "x");
        for (String leftToTheEngine : List.of("", "plain", "a_%", "a!%", "%!", "%!a")) {
            assertThat(LikePattern.parse(leftToTheEngine, Optional.of('!'))).as(leftToTheEngine).isEmpty();
        }
    }

    private static String text(Random random, String... pieces)
    {
        return Stream.generate(() -> pieces[random.nextInt(pieces.length)]).limit(random.nextInt(4)).collect(joining());
    }
}
