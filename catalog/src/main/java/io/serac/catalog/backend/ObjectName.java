package io.serac.catalog.backend;

import io.trino.spi.connector.SchemaTableName;

import java.util.Locale;
import java.util.function.Predicate;

/// A table's or view's name as the catalog spells it.
public record ObjectName(String namespace, String name)
{
    public static ObjectName of(SchemaTableName name)
    {
        return new ObjectName(name.getSchemaName(), name.getTableName());
    }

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

    public SchemaTableName toTrino()
    {
        return new SchemaTableName(namespace, name);
    }

    @Override
    public String toString()
    {
        return namespace + "." + name;
    }
}
