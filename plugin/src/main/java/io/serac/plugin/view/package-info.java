/// Views, stored as Iceberg views. [ViewFormat] translates, and [Views] reads and changes them.
package io.serac.plugin.view;
