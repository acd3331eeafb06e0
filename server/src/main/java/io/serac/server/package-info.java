/// What `./serac` runs.
///
/// - [Launcher] parses the command line; [Demo], [SqlCommand] and [ServerCommand] are its commands.
/// - [LocalServer] is a single-node Trino on a [Lake], configured from the [Checkout]'s `etc/`. Its [RunDirectory]
///   holds the unpacked plugin, and lets other launchers find it.
/// - [TrinoProcess] starts and stops any one node, in a JVM of its own whose main class is [TrinoMain].
package io.serac.server;
