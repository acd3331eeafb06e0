package io.serac.server;

import com.google.common.io.MoreFiles;
import io.serac.server.LauncherProcess.Result;
import org.testng.annotations.Test;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;

import static io.serac.server.SharedServerTest.TIME_LIMIT;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;

@Test(timeOut = TIME_LIMIT)
public class TestLauncher
        extends SharedServerTest
{
    private static final String SCRIPT = "-- Menu\nSELECT 'café',\n    length('a\nb');\nSELECT 2 -- and no semicolon";
    private static final String SCRIPT_OUTPUT = "\"café\",\"3\"\n\"2\"\n";

    public void testDemo()
            throws Exception
    {
        Result demo = launcher.run("demo");
        assertThat(demo.errors()).isEmpty();
        assertThat(demo.status()).isZero();
        assertThat(demo.output())
                .contains("replace_partition_field", "Spec 0: skipped 4 of 5 files", "Spec 1: skipped 18 of 20 files")
                .containsPattern("end_of_1996 +\\| \\d+ +\\| 1996-12-31");
    }

    public void testSqlUsesTheRunningServer()
            throws Exception
    {
        assertThat(sql("-e", "SELECT http_uri FROM system.runtime.nodes", "--output-format", "TSV"))
                .isEqualTo(new Result(0, "http://127.0.0.1:%s\n".formatted(port), ""));
    }

    public void testFailedStatementEndsTheScript()
            throws Exception
    {
        Result result = sql("-e", "SELECT 1; SELECT * FROM nowhere.nothing; SELECT 2");
        assertThat(result.status()).isNotZero();
        assertThat(result.output()).isEqualTo("\"1\"\n");
        assertThat(result.errors()).contains("nowhere");
    }

    public void testScriptsFromAnywhere()
            throws Exception
    {
        Path file = launcher.folder().resolve("my script.sql");
        Result expected = new Result(0, SCRIPT_OUTPUT, "");
        for (String text : List.of(SCRIPT, "\uFEFF" + SCRIPT.replace("\n", "\r\n"))) {
            Files.writeString(file, text);
            assertThat(sql("-f", file.toString())).isEqualTo(expected);
            assertThat(launcher.run(sqlCommand().redirectInput(file.toFile()))).isEqualTo(expected);
        }
        // The shell passes the bytes on, whatever this JVM's locale
        ProcessBuilder inline = sqlCommand();
        inline.command().addAll(0, List.of("sh", "-c", "\"$@\" -e \"$(cat \"$0\")\"", Files.writeString(file, SCRIPT).toString()));
        assertThat(launcher.run(inline)).isEqualTo(expected);

        for (Charset charset : List.of(ISO_8859_1, UTF_16, UTF_16LE)) {
            Files.writeString(file, SCRIPT, charset);
            assertExplained(sql("-f", "my script.sql"), "my script.sql is not UTF-8 text");
        }
    }

    public void testCopiedWarehouse()
            throws Exception
    {
        try (Connection connection = connect()) {
            Sql.execute(connection, "CREATE SCHEMA copied", "CREATE TABLE copied.nation AS TABLE tpch.tiny.nation");
        }
        Path copy = Files.createDirectory(launcher.folder().resolve("the copy"));
        Files.move(launcher.folder().resolve(WAREHOUSE).resolve("copied"), copy.resolve("copied"));

        // The running server has another warehouse, so this starts its own
        assertThat(launcher.run("sql", "--data", DATA, "--warehouse", "the copy/", "-e", "SELECT name FROM copied.nation WHERE nationkey = 7"))
                .isEqualTo(new Result(0, "\"GERMANY\"\n", ""));
        assertThat(MoreFiles.listFiles(launcher.folder().resolve(DATA).resolve("run"))).hasSize(1);
        assertExplained(launcher.run("sql", "--warehouse", "the copy/copied/nation"), "is a table");
    }

    public void testServerEndsWithAKilledLauncher()
            throws Exception
    {
        String data = "other data?";
        int otherPort = Ports.anyFree();
        Process first = launcher.startServer(otherPort, "--data", data);
        ProcessHandle trino = first.children().findFirst().orElseThrow();
        try (Connection connection = TrinoProcess.connect(otherPort)) {
            Sql.execute(connection, "CREATE SCHEMA kept", "CREATE TABLE kept.answer AS SELECT 42 AS value");
        }
        finally {
            first.destroyForcibly().waitFor();
        }
        trino.onExit().join();

        assertThat(launcher.run("sql", "--data", data, "-e", "TABLE kept.answer")).isEqualTo(new Result(0, "\"42\"\n", ""));
        assertThat(launcher.folder().resolve(data).resolve("run")).isEmptyDirectory();
    }

    public void testBusyPort()
            throws Exception
    {
        try (ServerSocket other = new ServerSocket(0, 1, InetAddress.getByName(Ports.LOOPBACK))) {
            String busy = String.valueOf(other.getLocalPort());
            assertExplained(launcher.run("server", "--data", DATA, "--port", busy), "cannot listen on port " + busy);
            assertExplained(sql("--port", busy, "-e", "SELECT 1"), "cannot listen on port " + busy);
        }
        assertExplained(launcher.run("sql", "--data", DATA, "--port", String.valueOf(port), "-e", "SELECT 1"), "has another warehouse");
    }

    public void testMistakes()
            throws Exception
    {
        assertExplained(launcher.run("sql", "--warehouse", "missing"), "the warehouse missing does not exist");
        assertExplained(launcher.run("sql", "--warehouse", "serac"), "is not a folder");
        assertExplained(launcher.run("sql", "--wharehouse", "x"), "--wharehouse");
        assertExplained(launcher.run("serve"), "serve");
        assertExplained(sql("--port", "70000", "-e", "SELECT 1"), "between 1 and 65535");
        assertExplained(sql("-f", "missing.sql"), "the script missing.sql does not exist");
        assertExplained(sql("-f", "a.sql", "-e", "SELECT 1"), "not both");

        ProcessBuilder withoutJdk = launcher.command("demo");
        withoutJdk.environment().put("SERAC_JAVA_HOME", launcher.folder().toString());
        assertExplained(launcher.run(withoutJdk), "JDK 25 was not found");
    }

    private static ProcessBuilder sqlCommand()
    {
        return launcher.command("sql", "--data", DATA, "--warehouse", WAREHOUSE);
    }

    private static Result sql(String... options)
            throws IOException, InterruptedException
    {
        ProcessBuilder command = sqlCommand();
        command.command().addAll(List.of(options));
        return launcher.run(command);
    }

    private static void assertExplained(Result result, String cause)
    {
        assertThat(result.errors()).startsWith("serac: ").contains(cause).hasLineCount(1);
        assertThat(result.output()).isEmpty();
        assertThat(result.status()).isNotZero();
    }
}
