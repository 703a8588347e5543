/** Records as bytes: their codecs, the hash that gives a key its owner, and a team's collectives of records. */
@NullMarked
package org.jshmem.internal.record;

import org.jspecify.annotations.NullMarked;
