package io.serac.catalog;

import com.google.common.base.Splitter;
import io.trino.spi.ErrorCodeSupplier;
import io.trino.spi.TrinoException;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/// Compares paths, which engines spell in many ways. A canonical spelling is for comparing only:
/// an object store tells `a//b` from `a/b`, so files are opened through [Storage#resolve].
public final class Locations
{
    private static final String LOCAL = "file://";
    private static final Pattern ABSOLUTE = Pattern.compile("/|[A-Za-z][\\w+.-]*:/");
    private static final Pattern UUID_TEXT = Pattern.compile("\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    private Locations() {}

    /// One spelling for `/x`, `file:/x`, `file:///x` and `local:///x`, and one for `s3`, `s3a` and `s3n`,
    /// without doubled or trailing slashes and without `.` and `..` segments.
    public static String canonical(String location)
    {
        int pathStart = pathStart(location);
        String path = normalize(location.substring(pathStart));
        if (pathStart == 0) {
            return location.startsWith("/") ? LOCAL + path : path;
        }
        int colon = location.indexOf(':');
        String authority = pathStart > colon + 1 ? location.substring(colon + 3, pathStart) : "";
        String scheme = location.substring(0, colon).toLowerCase(Locale.ROOT);
        return switch (scheme) {
            case "file", "local" -> LOCAL + (authority.equals("localhost") ? "" : authority) + path;
            case "s3a", "s3n" -> "s3://" + authority + path;
            case "abfss" -> "abfs://" + authority + path;
            case "wasbs" -> "wasb://" + authority + path;
            default -> scheme + "://" + authority + path;
        };
    }

    /// A bare path counts as local, though it may be on HDFS.
    public static boolean isLocal(String location)
    {
        return canonical(location).startsWith(LOCAL);
    }

    public static boolean same(String first, String second)
    {
        return canonical(first).equals(canonical(second));
    }

    /// Whether `location` is `directory` or lies anywhere below it.
    public static boolean isWithin(String location, String directory)
    {
        return hasPrefix(canonical(location), canonical(directory));
    }

    public static String child(String directory, String name)
    {
        return directory.endsWith("/") ? directory + name : directory + "/" + name;
    }

    public static String fileName(String location)
    {
        return location.substring(location.lastIndexOf('/') + 1);
    }

    /// Whether the file's name holds a UUID, as engines give to all that they write for a table. No other content will ever have that name.
    public static boolean hasUniqueName(String location)
    {
        return UUID_TEXT.matcher(fileName(location)).find();
    }

    static String parent(String location)
    {
        return location.substring(0, Math.max(0, location.lastIndexOf('/')));
    }

    /// As [#isWithin], for two locations that are spelled alike.
    public static boolean hasPrefix(String location, String directory)
    {
        return location.startsWith(directory) && (location.length() == directory.length() || location.charAt(directory.length()) == '/');
    }

    /// Whether the location leaves it to the reader's default file system to say where it is, as `/x` and `hdfs:///x` do.
    static boolean isUnqualified(String location)
    {
        return location.startsWith("/") || location.startsWith("hdfs:///");
    }

    /// Gives a bare path the scheme and authority of `neighbour`, if that is on HDFS.
    static String qualifyOnHdfs(String location, String neighbour)
    {
        return location.startsWith("/") && neighbour.startsWith("hdfs:") ? neighbour.substring(0, pathStart(neighbour)) + location : location;
    }

    /// Whether users may give it as a location: a URI, or a path from the root.
    public static boolean isAbsolute(String location)
    {
        return ABSOLUTE.matcher(location).lookingAt();
    }

    public static void checkAbsolute(ErrorCodeSupplier code, String location)
    {
        if (!isAbsolute(location)) {
            throw new TrinoException(code, "Location is neither a URI nor an absolute path: " + location);
        }
    }

    static boolean isRelative(String location)
    {
        return !location.startsWith("/") && pathStart(location) == 0;
    }

    /// Without the scheme and authority.
    public static String path(String location)
    {
        return location.substring(pathStart(location));
    }

    /// The length of the scheme and authority, which is zero for a bare or relative path.
    static int pathStart(String location)
    {
        int slash = location.indexOf('/');
        if (slash < 2 || location.charAt(slash - 1) != ':') {
            return 0;
        }
        if (!location.startsWith("//", slash)) {
            return slash;
        }
        int end = location.indexOf('/', slash + 2);
        return end < 0 ? location.length() : end;
    }

    private static String normalize(String path)
    {
        if (!path.contains("//") && !path.contains("/.") && !path.startsWith(".") && !path.endsWith("/")) {
            return path;
        }
        List<String> segments = new ArrayList<>();
        for (String segment : Splitter.on('/').omitEmptyStrings().split(path)) {
            if (segment.equals("..") && !segments.isEmpty() && !segments.getLast().equals("..")) {
                segments.removeLast();
            }
            else if (!segment.equals(".")) {
                segments.add(segment);
            }
        }
        return (path.startsWith("/") && !segments.isEmpty() ? "/" : "") + String.join("/", segments);
    }
}
