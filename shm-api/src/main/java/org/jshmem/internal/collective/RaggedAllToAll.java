package org.jshmem.internal.collective;

import java.lang.reflect.Array;
import java.util.Objects;
import org.jshmem.Operation;
import org.jshmem.internal.element.Element;
import org.jshmem.internal.listener.Listeners;
import org.jshmem.internal.team.Collective;
import org.jshmem.internal.team.CollectiveKind;
import org.jshmem.internal.team.Fingerprint;
import org.jshmem.internal.team.TeamState;
import org.jspecify.annotations.Nullable;

/** One {@code alltoallv}. */
public final class RaggedAllToAll extends Collective {
    private final Staging staging;
    private final Element element;
    private final Object @Nullable [] parts;
    private final Object[] received;

    private RaggedAllToAll(
            TeamState team, Staging staging, Element element, Object @Nullable [] parts, Object[] received) {
        super(team);
        this.staging = staging;
        this.element = element;
        this.parts = parts;
        this.received = received;
    }

    /** Fills {@code received}, which has an element for each member, except for the caller's own. */
    public static void run(
            TeamState team, Staging staging, Element element, Object @Nullable [] parts, Object[] received) {
        RaggedAllToAll call = new RaggedAllToAll(team, staging, element, parts, received);
        long bytes = 0;
        for (int member = 0; parts != null && member < parts.length; member++) {
            bytes += call.bytesOf(parts[member]);
        }
        call.run(CollectiveKind.ALLTOALLV, Listeners.NO_PE, bytes);
        call.notifyParts(Objects.requireNonNull(parts));
    }

    @Override
    protected void check() {
        if (parts == null) {
            throw new NullPointerException("alltoallv: parts is null; pass an array with a part for each member");
        }
        if (parts.length != team.size) {
            throw new IllegalArgumentException("alltoallv: there are " + parts.length + " parts, but the team has "
                    + team.size + " members; pass a part for each, which may be empty");
        }
        for (int member = 0; member < team.size; member++) {
            if (parts[member] == null) {
                throw new NullPointerException(
                        "alltoallv: parts[" + member + "] is null; pass an empty array to send nothing");
            }
        }
    }

    @Override
    protected long execute() {
        new RaggedExchange(team, round, staging, element, Objects.requireNonNull(parts))
                .run(Fingerprint.of(CollectiveKind.ALLTOALLV, element, 0), received);
        return 0;
    }

    /** After the call, so that a listener can run collectives on this team. */
    private void notifyParts(Object[] sent) {
        for (int member = 0; member < team.size; member++) {
            Listeners.sentPart(Operation.ALLTOALLV_PART, team.pes[member], bytesOf(sent[member]));
        }
    }

    private long bytesOf(@Nullable Object part) {
        return part == null ? 0 : (long) Array.getLength(part) << element.shift;
    }
}
