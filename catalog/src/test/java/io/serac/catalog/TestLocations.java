package io.serac.catalog;

import org.testng.annotations.Test;

import java.util.List;
import java.util.stream.Stream;

import static io.serac.catalog.Locations.canonical;
import static io.serac.catalog.Locations.isWithin;
import static org.assertj.core.api.Assertions.assertThat;

public class TestLocations
{
    @Test
    public void testSpellingsOfOnePlace()
    {
        assertThat(Stream.of("/a/b", "file:/a/b", "file:///a/b", "local:///a/b", "FILE:////a//b/", "file://localhost/a/./c/../b").map(Locations::canonical)).containsOnly("file:///a/b");
        assertThat(Stream.of("s3://bucket/a/b", "s3a://bucket/a//b", "s3n://bucket//a/b/").map(Locations::canonical)).containsOnly("s3://bucket/a/b");
        assertThat(Stream.of("a/b", "./a/b", "a//b/").map(Locations::canonical)).containsOnly("a/b");
        assertThat(canonical("s3://bucket/")).isEqualTo(canonical("s3a://bucket"));
    }

    @Test
    public void testTextIsKept()
    {
        for (String location : List.of("file:///A/%2F b/.hidden/t=10:00", "s3://bucket/a?b#c", "hdfs://host:8020/a", "file://relative/a")) {
            assertThat(canonical(location)).isEqualTo(location);
        }
    }

    @Test
    public void testWithin()
    {
        assertThat(isWithin("s3a://bucket/table/data/a", "s3://bucket/table/")).isTrue();
        assertThat(isWithin("/table", "file:///")).isTrue();
        assertThat(isWithin("/table2/a", "/table")).isFalse();
        assertThat(isWithin("/table/../other/a", "/table")).isFalse();
        assertThat(isWithin("s3://other/table/a", "s3://bucket/table")).isFalse();
    }
}
