package io.serac.server;

import org.testng.annotations.Test;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

public class TestScripts
{
    @Test
    public void testNoBreakSpacesChangeOnlyBetweenWords()
    {
        // Each ~ is a no-break space that must stay, and each _ is one that must become a space
        String script = "-- it's~a comment\nSELECT_'a~''~$1\\'_AS_\"b~c\",_/* \"~ */_$$d~'$$_x";
        assertThat(Scripts.decode(script.replaceAll("[~_]", "\u00A0").getBytes(UTF_8), "script")).isEqualTo(script.replace('_', ' ').replace('~', '\u00A0'));
    }
}
