package org.jshmem.internal.collective;

import java.lang.reflect.Array;
import java.util.Objects;
import org.jshmem.internal.element.Element;
import org.jshmem.internal.team.Collective;
import org.jshmem.internal.team.CollectiveKind;
import org.jshmem.internal.team.TeamState;
import org.jspecify.annotations.Nullable;

/** A collective of ordinary Java arrays. */
@SuppressWarnings("NullAway.Init") // The type is set on entry.
abstract class JavaArrayCollective extends Collective {
    final Pipe pipe;
    Element element;
    int length;

    private @Nullable Object array;

    JavaArrayCollective(TeamState team, Staging staging) {
        super(team);
        pipe = new Pipe(team, round, staging);
    }

    /** Tolerates a null array, which {@link #check} refuses on all members. */
    final void enter(CollectiveKind kind, int pe, Element element, @Nullable Object array) {
        int length = array == null ? 0 : Array.getLength(array);
        enter(kind, pe, (long) length << element.shift);
        this.element = element;
        this.array = array;
        this.length = length;
    }

    @Override
    protected void check() {
        if (array == null) {
            throw new NullPointerException(round.kind().label + ": the array is null; every member passes one");
        }
    }

    @Override
    protected final long execute() {
        Object values = Objects.requireNonNull(array);
        array = null; // Or the team would keep the program's array from being collected.
        execute(values);
        return 0;
    }

    abstract void execute(Object values);

    final long bytes() {
        return (long) length << element.shift;
    }
}
