/// Tests many values against one condition. A [io.serac.reader.match.ValueMatcher] is compiled once from a filter's leaf,
/// and serves pages, dictionaries and statistics on any thread.
package io.serac.reader.match;
