/// Turns planned files into units of work: small files packed together, large ones cut into parts.
package io.serac.planner.split;
