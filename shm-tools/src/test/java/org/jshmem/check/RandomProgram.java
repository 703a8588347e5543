package org.jshmem.check;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.jshmem.check.Model.Access;
import org.jshmem.internal.element.Element;

/**
 * Makes random calls on the detectors and on the model, and compares their verdicts at every step. It leaves out most
 * calls that would race, so that long chains of order grow. After one that does, everything is completed.
 */
final class RandomProgram {
    static final int DATA_BYTES = 24;

    /** After the data: two signals, a store counter, a lock, and a mailbox's word for each sender. */
    private static final int SIGNALS = DATA_BYTES;

    private static final int COUNTER = SIGNALS + 16;
    private static final int LOCK = COUNTER + 8;
    private static final int MAILBOX = LOCK + 8;
    static final int BYTES = MAILBOX + 64;

    private static final int CONTEXTS = 2;
    private static final List<Mode> MODES = List.of(Mode.values()).subList(0, Mode.values().length - 1);

    int racy;
    int clean;

    private final Detectors detectors;
    private final SplittableRandom random;
    private final List<Integer> everybody;
    private final List<Element> types;
    private final List<String> trace = new ArrayList<>();
    private Model model;

    RandomProgram(Detectors detectors, int pes, SplittableRandom random) {
        this.detectors = detectors;
        this.random = random;
        everybody = IntStream.range(0, pes).boxed().toList();
        types = random.nextBoolean() ? List.of(Element.LONG) : List.of(Element.INT, Element.FLOAT, Element.LONG);
        model = new Model(pes);
    }

    void step() {
        int pe = anyPe();
        int context = random.nextInt(4) == 0 ? random.nextInt(CONTEXTS) : 0;
        Detector detector = detectors.of(pe);
        int choice = random.nextInt(100);
        if (choice < 55) {
            access(pe, context, MODES.get(random.nextInt(MODES.size())));
        } else if (choice < 62) {
            signal(pe, context, random.nextBoolean());
        } else if (choice < 70) {
            see(word(pe, Mode.WATCH, 0, pe, SIGNALS + 8 * random.nextInt(3)));
        } else if (choice < 78) {
            trace.add("PE " + pe + ": fence " + context);
            model.fence(pe, context);
            detector.fence(context);
        } else if (choice < 83) {
            quiet(pe, context, random.nextBoolean() ? -1 : anyPe());
        } else if (choice < 86) {
            perform(word(pe, Mode.MESSAGE, 0, anyPe(), MAILBOX + 8 * pe), Origin.NO_LANE);
        } else if (choice < 90) {
            see(word(pe, Mode.WATCH, 0, pe, MAILBOX + 8 * anyPe()));
        } else if (choice < 93) {
            see(word(pe, Mode.WATCH, 0, 0, LOCK));
        } else if (choice < 95) {
            quiet(pe, 0, -1);
            perform(word(pe, Mode.EXCHANGE, 0, 0, LOCK), Origin.NO_LANE);
        } else {
            collective(choice);
        }
    }

    private void collective(int choice) {
        List<Integer> members = everybody.stream()
                .filter(_ -> choice == 99 || random.nextInt(3) > 0)
                .toList();
        for (int member : members) {
            if (choice == 98) {
                quiet(member, 0, -1);
            } else if (choice == 99) {
                trace.add("PE " + member + ": complete stores");
                model.completeStores(member);
                detectors.of(member).completeStores();
            }
        }
        trace.add("sync " + members);
        model.sync(members);
        detectors.sync(members);
    }

    private void access(int pe, int context, Mode mode) {
        Access access = choose(pe, context, mode);
        if (attempt(access, Origin.NO_LANE)
                && access.is(Mode.WATCH, Mode.FETCH, Mode.FETCH_NBI, Mode.EXCHANGE, Mode.EXCHANGE_NBI)) {
            see(access);
        }
    }

    private void signal(int pe, int context, boolean store) {
        Access data = choose(pe, context, random.nextBoolean() ? Mode.PUT : Mode.FLAG);
        int at = store ? COUNTER : SIGNALS + 8 * random.nextInt(2);
        int lane = store ? Origin.STORE_LANE : Origin.SIGNAL_LANE;
        data.isStoresData = store;
        data.isSignalled = true;
        if (attempt(data, lane)) {
            Access signal = word(pe, Mode.UPDATE, context, data.home, at);
            signal.isSignalled = true;
            perform(signal, lane, data);
        }
    }

    private Access choose(int pe, int context, Mode mode) {
        boolean buffer = mode == Mode.SOURCE || mode == Mode.RESULT;
        boolean local = mode == Mode.STORE || mode == Mode.WATCH;
        int target = local ? pe : anyPe();
        Element type = types.get(random.nextInt(types.size()));
        int size = 1 << type.shift;
        int from = size * random.nextInt(DATA_BYTES / size);
        if (!mode.atomic && mode != Mode.FLAG && random.nextBoolean()) {
            from = random.nextInt(DATA_BYTES);
            size = 1 + random.nextInt(Math.min(10, DATA_BYTES - from));
        }
        int inContext = local || mode == Mode.LOAD ? 0 : context;
        String site = "line " + random.nextInt(3);
        return new Access(pe, mode, type, inContext, buffer ? pe : target, target, from, from + size, site);
    }

    private static Access word(int pe, Mode mode, int context, int home, int at) {
        return new Access(pe, mode, Element.LONG, context, home, home, at, at + Long.BYTES, "word");
    }

    /** Returns whether the access was made, and did not race. */
    private boolean attempt(Access access, int lane) {
        List<Access> expected = model.racesOf(access);
        if (expected.isEmpty()) {
            perform(access, lane);
            clean++;
            return true;
        }
        if (random.nextInt(25) == 0) {
            stamp(access, lane);
            assertTrue(!detectors.races.isEmpty(), () -> "missed the race with " + expected + history());
            for (Race race : detectors.races) {
                assertTrue(
                        expected.stream().anyMatch(earlier -> isFrom(earlier, race.earlier())),
                        () -> race + " is none of " + expected + history());
            }
            racy++;
            startAfresh();
        }
        return false;
    }

    private void perform(Access access, int lane, Access... data) {
        model.perform(access, data);
        stamp(access, lane);
        assertEquals(List.of(), detectors.races, () -> "a false alarm" + history());
    }

    private void stamp(Access access, int lane) {
        trace.add(access + (lane == Origin.NO_LANE ? "" : " in lane " + lane));
        Detector detector = detectors.of(access.pe);
        int peer = access.is(Mode.SOURCE, Mode.RESULT) ? access.target : Origin.NO_PEER;
        Origin origin = detector.origin(
                new Origin.Description("call", access.site, access.mode, access.type, access.context, lane, peer));
        detector.access(detectors.shadow, access.home, access.from, access.to - access.from, origin);
    }

    private void see(Access read) {
        trace.add("PE " + read.pe + ": sees byte " + read.from + " of PE " + read.home);
        model.see(read);
        detectors.of(read.pe).acquire(detectors.shadow, read.home, read.from, read.to - read.from);
    }

    private void quiet(int pe, int context, int target) {
        trace.add("PE " + pe + ": quiet " + context + " for " + target);
        model.quiet(pe, context, target);
        if (target < 0) {
            detectors.of(pe).quiet(context);
        } else {
            detectors.of(pe).quiet(context, target);
        }
    }

    private void startAfresh() {
        for (int pe : everybody) {
            detectors.of(pe).quietAll();
            detectors.of(pe).forgetReports();
        }
        detectors.sync(everybody);
        detectors.races.clear();
        trace.clear();
        model = new Model(everybody.size());
    }

    private static boolean isFrom(Access access, Origin origin) {
        return access.pe == origin.pe()
                && access.mode == origin.mode()
                && access.site.equals(origin.description().site());
    }

    private String history() {
        return ", after\n" + String.join("\n", trace) + "\n";
    }

    private int anyPe() {
        return random.nextInt(everybody.size());
    }
}
