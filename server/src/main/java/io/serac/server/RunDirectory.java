package io.serac.server;

import com.google.common.base.Splitter;
import com.google.common.io.MoreFiles;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

import static com.google.common.io.RecursiveDeleteOption.ALLOW_INSECURE;

/// The scratch folder of one running server. Its owner file names the launcher's process, so that other launchers
/// can tell a live server from the remains of a killed one without sending anything to its port.
record RunDirectory(Path path)
        implements Closeable
{
    private static final String OWNER = "owner";
    private static final String OFFER = "offer";

    /// A server that other launchers may use.
    record Offer(int port, String lake) {}

    static RunDirectory create(Checkout checkout)
            throws IOException
    {
        for (RunDirectory other : all(checkout)) {
            if (other.isAbandoned()) {
                other.close();
            }
        }
        RunDirectory directory = new RunDirectory(Files.createTempDirectory(parent(checkout), "server"));
        directory.write(OWNER, describe(ProcessHandle.current()));
        return directory;
    }

    static List<Offer> offers(Checkout checkout)
            throws IOException
    {
        List<Offer> offers = new ArrayList<>();
        for (RunDirectory directory : all(checkout)) {
            if (!directory.isAbandoned()) {
                directory.read(OFFER)
                        .map(text -> Splitter.on(' ').limit(2).splitToList(text))
                        .ifPresent(fields -> offers.add(new Offer(Integer.parseInt(fields.getFirst()), fields.getLast())));
            }
        }
        return offers;
    }

    void offer(Offer offer)
            throws IOException
    {
        write(OFFER, offer.port() + " " + offer.lake());
    }

    @Override
    public void close()
            throws IOException
    {
        try {
            MoreFiles.deleteRecursively(path, ALLOW_INSECURE);
        }
        catch (IOException e) {
            // Two launchers can clear up after a third at once
            if (!isAbandoned() && Files.exists(path.resolve(OWNER))) {
                throw e;
            }
        }
    }

    private boolean isAbandoned()
            throws IOException
    {
        return read(OWNER).filter(owner -> !isRunning(owner)).isPresent();
    }

    private static boolean isRunning(String owner)
    {
        long pid = Long.parseLong(owner.substring(0, owner.indexOf(' ')));
        return ProcessHandle.of(pid).map(RunDirectory::describe).filter(owner::equals).isPresent();
    }

    /// Process ids are used again, so the program is part of the description.
    private static String describe(ProcessHandle process)
    {
        return process.pid() + " " + process.info().commandLine().orElse("").hashCode();
    }

    private void write(String name, String text)
            throws IOException
    {
        Files.move(Files.writeString(path.resolve(name + ".new"), text), path.resolve(name), StandardCopyOption.ATOMIC_MOVE);
    }

    private Optional<String> read(String name)
            throws IOException
    {
        try {
            return Optional.of(Files.readString(path.resolve(name)));
        }
        catch (NoSuchFileException _) {
            return Optional.empty();
        }
    }

    private static List<RunDirectory> all(Checkout checkout)
            throws IOException
    {
        return MoreFiles.listFiles(parent(checkout)).stream().filter(Files::isDirectory).map(RunDirectory::new).toList();
    }

    private static Path parent(Checkout checkout)
            throws IOException
    {
        return Files.createDirectories(checkout.data().resolve("run"));
    }
}
