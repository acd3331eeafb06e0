package io.serac.catalog;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

public final class PostgreSql
        implements AutoCloseable
{
    public static final String USER = "serac";
    public static final String PASSWORD = "right-secret";

    private final Path folder;
    private final int port = Service.freePort();

    public PostgreSql(Path folder)
            throws Exception
    {
        this.folder = Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));
        Files.writeString(folder.resolve("password"), PASSWORD);
        run("initdb", "--pgdata=data", "--no-sync", "--username=" + USER, "--pwfile=password", "--auth=scram-sha-256", "--encoding=UTF8", "--locale=C");
        run("pg_ctl", "start", "--pgdata=data", "--wait", "-o", "-h 127.0.0.1 -k '' -F -p " + port);
    }

    public String url()
    {
        return "jdbc:postgresql://127.0.0.1:%s/postgres".formatted(port);
    }

    public void runScript(Path script)
            throws Exception
    {
        Files.writeString(folder.resolve("script.sql"), Files.readString(script));
        run("psql", "--no-psqlrc", "--quiet", "--file=script.sql", "postgresql://%s:%s@127.0.0.1:%s/postgres".formatted(USER, PASSWORD, port));
    }

    @Override
    public void close()
            throws Exception
    {
        run("pg_ctl", "stop", "--pgdata=data", "--mode=immediate");
    }

    private void run(String program, String... arguments)
            throws Exception
    {
        // PostgreSQL refuses to run as root
        List<String> command = new ArrayList<>(System.getProperty("user.name").equals("root") ? List.of("runuser", "-u", "nobody", "--") : List.of());
        command.add(Service.home("postgresql") + "/bin/" + program);
        Collections.addAll(command, arguments);
        new Service(folder, command).awaitSuccess();
    }
}
