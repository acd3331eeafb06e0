package io.serac.catalog;

import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.security.ConnectorIdentity;
import io.trino.spi.type.TimeZoneKey;

import java.time.Instant;
import java.util.Locale;
import java.util.Optional;

public record TestingSession(ConnectorIdentity getIdentity)
        implements ConnectorSession
{
    public static final ConnectorSession SESSION = new TestingSession(ConnectorIdentity.ofUser("user"));

    @Override
    public String getQueryId()
    {
        return "query";
    }

    @Override
    public Optional<String> getSource()
    {
        return Optional.empty();
    }

    @Override
    public TimeZoneKey getTimeZoneKey()
    {
        return TimeZoneKey.UTC_KEY;
    }

    @Override
    public Locale getLocale()
    {
        return Locale.ENGLISH;
    }

    @Override
    public Optional<String> getTraceToken()
    {
        return Optional.empty();
    }

    @Override
    public Instant getStart()
    {
        return Instant.EPOCH;
    }

    @Override
    public <T> T getProperty(String name, Class<T> type)
    {
        throw new UnsupportedOperationException();
    }
}
