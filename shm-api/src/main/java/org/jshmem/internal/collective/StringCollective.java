package org.jshmem.internal.collective;

import java.util.Arrays;
import java.util.Objects;
import org.jshmem.internal.element.Element;
import org.jshmem.internal.listener.Listeners;
import org.jshmem.internal.memory.Checks;
import org.jshmem.internal.team.Collective;
import org.jshmem.internal.team.CollectiveKind;
import org.jshmem.internal.team.Fingerprint;
import org.jshmem.internal.team.TeamState;
import org.jspecify.annotations.Nullable;

/** One {@code broadcast} or {@code fcollect} of strings. They travel as UTF-16, which keeps a lone surrogate too. */
public final class StringCollective extends Collective {
    private final Staging staging;
    private final int root;
    private final @Nullable String mine;
    private final String[] all;

    private StringCollective(TeamState team, Staging staging, int root, @Nullable String mine) {
        super(team);
        this.staging = staging;
        this.root = root;
        this.mine = mine;
        all = new String[team.size];
    }

    public static String broadcast(TeamState team, Staging staging, @Nullable String value, int root) {
        StringCollective call = new StringCollective(team, staging, root, team.me == root ? value : "");
        call.run(CollectiveKind.BROADCAST_STRING, team.worldPeOrNone(root), call.bytes());
        return call.all[root];
    }

    public static String[] fcollect(TeamState team, Staging staging, @Nullable String value) {
        StringCollective call = new StringCollective(team, staging, 0, value);
        call.run(CollectiveKind.FCOLLECT_STRING, Listeners.NO_PE, call.bytes());
        return call.all;
    }

    @Override
    protected void check() {
        Checks.pe(round.kind().label, root, team.size);
        if (mine == null) {
            throw new NullPointerException(round.kind().label + ": the string to send is null; pass an empty one");
        }
    }

    @Override
    protected long execute() {
        String value = Objects.requireNonNull(mine);
        Object[] parts = new Object[team.size];
        Arrays.fill(parts, encode(value));
        short[][] received = new short[team.size][];
        new RaggedExchange(team, round, staging, Element.SHORT, parts)
                .run(Fingerprint.of(round.kind(), Element.SHORT, root), received);
        for (int member = 0; member < team.size; member++) {
            all[member] = member == team.me ? value : decode(received[member]);
        }
        return 0;
    }

    private long bytes() {
        return mine == null ? 0 : (long) mine.length() * Character.BYTES;
    }

    private static short[] encode(String text) {
        short[] units = new short[text.length()];
        for (int i = 0; i < units.length; i++) {
            units[i] = (short) text.charAt(i);
        }
        return units;
    }

    private static String decode(short[] units) {
        char[] chars = new char[units.length];
        for (int i = 0; i < units.length; i++) {
            chars[i] = (char) units[i];
        }
        return new String(chars);
    }
}
