package org.jshmem.internal.domain;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;
import org.jshmem.heap.ThisPe;
import org.jshmem.internal.element.Element;
import org.jshmem.internal.file.FileLoad;
import org.jshmem.internal.file.FileWrite;
import org.jshmem.internal.grid.Layout;
import org.jshmem.internal.memory.Allocation;
import org.jshmem.internal.session.Session;
import org.jshmem.internal.team.CollectiveKind;
import org.jspecify.annotations.Nullable;

/** A domain as one PE sees it, for all element types. A {@code block} is a Java array of the type that comes with it. */
public final class DomainState {
    public final Decomposition grid;

    /** Where the grid's points lie in this PE's block. */
    public final Layout layout;

    /** The elements of this PE's block, with its halos. */
    public final int length;

    private final Session session;
    private final Allocation allocation;
    private final Exchange exchange;

    private DomainState(Session session, Decomposition grid, Allocation allocation, ExchangeLayout messages) {
        this.session = session;
        this.grid = grid;
        this.allocation = allocation;
        layout = grid.layout(ThisPe.NUMBER);
        length = (int) grid.withHalos(ThisPe.NUMBER).points();
        exchange = new Exchange(grid, allocation, messages);
    }

    /** A collective of the world. A shape that one PE refuses, all do. */
    public static DomainState allocate(Session session, @Nullable DomainShape shape) {
        Decomposition grid;
        try {
            grid = new Decomposition(Objects.requireNonNull(shape, "allocDomain: the shape is null"), ThisPe.PES);
        } catch (IllegalArgumentException | NullPointerException refusal) {
            allocateMessages(session, 0, shape, () -> {
                throw refusal;
            });
            throw new AssertionError("a refused allocation has succeeded", refusal);
        }
        ExchangeLayout messages = new ExchangeLayout(grid);
        return new DomainState(session, grid, allocateMessages(session, messages.bytes, shape, () -> {}), messages);
    }

    private static Allocation allocateMessages(
            Session session, long bytes, @Nullable DomainShape shape, Runnable check) {
        return session.allocations()
                .block(CollectiveKind.ALLOC_DOMAIN, bytes, ExchangeLayout.SPACING, String.valueOf(shape), check);
    }

    public void checkLive(String call) {
        allocation.checkLive(call);
    }

    public void exchangeOne(Element element, @Nullable Object block) {
        exchange.run(element, block, null);
    }

    public void exchangeAll(Element element, Object @Nullable [] blocks) {
        exchange.run(element, null, blocks);
    }

    public void redistribute(
            Element element, @Nullable Object source, @Nullable DomainState to, @Nullable Object dest) {
        Block target = to == null ? null : new Block(to, element, dest);
        new Redistribution(session.world(), session.staging(), new Block(this, element, source), target).run();
    }

    public void save(@Nullable Path file, Element element, @Nullable Object block) throws IOException {
        FileWrite.save(session.world(), session.staging(), file, new Block(this, element, block));
    }

    public void load(@Nullable Path file, Element element, @Nullable Object block) throws IOException {
        FileLoad.load(session.world(), file, new Block(this, element, block));
    }

    public void free() {
        session.allocations()
                .free(
                        allocation.block.bytes(),
                        displacement(),
                        this::checkFreeable,
                        () -> session.allocations().release(allocation));
    }

    /** Tells this domain from all others, on every PE alike. */
    long displacement() {
        return allocation.displacement();
    }

    private void checkFreeable() {
        checkLive("free");
        if (exchange.isBusy()) {
            throw new IllegalStateException("free: another thread of this PE is in an exchange on this domain");
        }
    }
}
