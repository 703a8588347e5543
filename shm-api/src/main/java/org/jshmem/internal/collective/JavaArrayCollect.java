package org.jshmem.internal.collective;

import java.util.Objects;
import org.jshmem.atomics.ElementAccess;
import org.jshmem.internal.element.Element;
import org.jshmem.internal.listener.Listeners;
import org.jshmem.internal.memory.Checks;
import org.jshmem.internal.team.CollectiveKind;
import org.jshmem.internal.team.Fingerprint;
import org.jshmem.internal.team.TeamState;
import org.jspecify.annotations.Nullable;

/** One {@code collect} of Java arrays of any lengths. */
public final class JavaArrayCollect extends JavaArrayCollective {
    private @Nullable Object all;

    private JavaArrayCollect(TeamState team, Staging staging) {
        super(team, staging);
    }

    /** Returns the members' arrays, end to end. */
    public static Object run(TeamState team, Staging staging, Element element, @Nullable Object mine) {
        JavaArrayCollect call = new JavaArrayCollect(team, staging);
        call.enter(CollectiveKind.COLLECT_ARRAY, Listeners.NO_PE, element, mine);
        call.perform();
        return Objects.requireNonNull(call.all);
    }

    @Override
    void execute(Object mine) {
        round.setValue(length);
        round.agree(Fingerprint.of(CollectiveKind.COLLECT_ARRAY, element, 0));
        long[] starts = new long[team.size + 1];
        long longest = 0;
        for (int member = 0; member < team.size; member++) {
            starts[member + 1] = starts[member] + round.value(member);
            longest = Math.max(longest, round.value(member));
        }
        if (starts[team.size] > Checks.LONGEST_JAVA_ARRAY) {
            throw round.together(new IllegalArgumentException("collect: the parts have " + starts[team.size]
                    + " elements, but a Java array holds at most " + Checks.LONGEST_JAVA_ARRAY
                    + "; collect symmetric arrays"));
        }
        Object result = element.access().newArray((int) starts[team.size]);
        System.arraycopy(mine, 0, result, (int) starts[team.me], length);
        try (Pipe _ = pipe.open(longest << element.shift)) {
            for (long from = 0; from < longest; from += pipe.piece(element, longest)) {
                exchangePiece(mine, from, starts, result);
            }
            pipe.finish();
        }
        all = result;
    }

    private void exchangePiece(Object mine, long from, long[] starts, Object result) {
        ElementAccess access = element.access();
        int count = pipe.piece(element, length - from);
        access.store(mine, (int) Math.min(from, length), pipe.outbox(), count);
        pipe.send(0, (long) count << element.shift);
        pipe.exchange();
        for (int member = 0; member < team.size; member++) {
            long to = Math.min(starts[member] + from, starts[member + 1]);
            if (member != team.me) {
                access.load(pipe.inbox(member), result, (int) to, pipe.piece(element, starts[member + 1] - to));
            }
        }
    }
}
