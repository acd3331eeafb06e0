package io.serac.server;

import com.google.common.base.Utf8;
import com.google.common.primitives.Bytes;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

import static java.nio.charset.StandardCharsets.UTF_8;

/// Reads SQL scripts, wherever they were saved.
final class Scripts
{
    // Strings, quoted names and comments match too, so that what is inside them is passed over
    private static final Pattern NO_BREAK_SPACE = Pattern.compile("'[^']*+'|\"[^\"]*+\"|\\$\\$.*?\\$\\$|--[^\n]*+|/\\*.*?\\*/|([\\xA0\\x{202F}])", Pattern.DOTALL);

    private Scripts() {}

    static String read(Path file)
            throws IOException
    {
        if (!Files.exists(file) || Files.isDirectory(file)) {
            throw new LauncherException("the script %s %s", file, Files.exists(file) ? "is a folder" : "does not exist");
        }
        return decode(Files.readAllBytes(file), file.toString());
    }

    static String decode(byte[] bytes, String source)
    {
        // UTF-16 without a byte-order mark can be valid UTF-8, but is full of zeros
        if (!Utf8.isWellFormed(bytes) || Bytes.contains(bytes, (byte) 0)) {
            throw new LauncherException("%s is not UTF-8 text: save it again with the encoding UTF-8", source);
        }
        String text = new String(bytes, UTF_8).replaceFirst("^\uFEFF", "").replaceAll("\r\n?", "\n");
        // SQL copied from a web page has them between words, and Trino's error would point at what looks like a space
        return NO_BREAK_SPACE.matcher(text).replaceAll(match -> match.group(1) == null ? "$0" : " ");
    }
}
