/** Teams: their members, making and destroying them, and the steps of every collective. Internal to JShmem. */
@NullMarked
package org.jshmem.internal.team;

import org.jspecify.annotations.NullMarked;
