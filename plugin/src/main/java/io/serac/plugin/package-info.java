/// The connector's entry points. Each feature lives in a package of its own, with a Guice module and,
/// where it answers metadata calls, a facet of [io.serac.plugin.SeracMetadata].
package io.serac.plugin;
