/** Messages through a mailbox, and through what else carries them between JVMs. */
@NullMarked
package org.jshmem.bench.messages;

import org.jspecify.annotations.NullMarked;
