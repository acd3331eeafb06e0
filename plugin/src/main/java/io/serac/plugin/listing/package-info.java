/// Lists many tables and views at once, for `information_schema` and JDBC tools.
package io.serac.plugin.listing;
