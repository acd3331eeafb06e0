package io.serac.server;

/// A problem that the user can fix, told in one line.
public final class LauncherException
        extends RuntimeException
{
    public LauncherException(String format, Object... arguments)
    {
        super(format.formatted(arguments));
    }
}
