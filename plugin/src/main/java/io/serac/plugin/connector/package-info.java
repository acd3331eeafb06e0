/// What all features build on: transactions, the extension points of the connector, and access control.
package io.serac.plugin.connector;
