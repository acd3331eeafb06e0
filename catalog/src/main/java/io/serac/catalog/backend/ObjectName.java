package io.serac.catalog.backend;

import java.util.Locale;
import java.util.function.Predicate;

/// A table's or view's name as the catalog spells it.
public record ObjectName(String namespace, String name)
{
    public static String lowerCase(String name)
    {
        return name.toLowerCase(Locale.ENGLISH);
    }

    /// Accepts the names that Trino cannot tell from `name`.
    public static Predicate<String> spellingOf(String name)
    {
        String wanted = lowerCase(name);
        return candidate -> lowerCase(candidate).equals(wanted);
    }

    @Override
    public String toString()
    {
        return namespace + "." + name;
    }
}
