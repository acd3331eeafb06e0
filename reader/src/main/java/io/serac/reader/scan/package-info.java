/// Walks a row group: prunes it, filters it a window at a time, and cuts the surviving rows into lazy pages.
package io.serac.reader.scan;
