package org.jshmem.tests.check;

import org.jshmem.Domain;

/** What an exchange orders, and which elements of a block a domain's calls use. */
abstract class DomainRules extends Twins {
    @Checked
    void anExchangeOrdersOnlyNeighbours() throws Exception {
        twins(
                () -> {
                    Domain line = shmem.allocDomain(Domain.shape(PES).halo(1));
                    on(0, () -> data.set(0, 1));
                    line.exchange(new int[3]);
                    on(mended ? 1 : 2, () -> data.on(0).get(0));
                },
                "index 0 of PE 0's");
    }

    @Checked
    void aDomainsCallsUseTheirBlocks() throws Exception {
        Domain line = shmem.allocDomain(Domain.shape(2 * PES).halo(1).periodic(true));
        byte[] block = new byte[line.length()];

        usesPendingBuffer("exchange", block, () -> line.exchange(block));
        usesPendingBuffer("redistribute", block, () -> line.redistribute(new byte[block.length], line, block));
    }

    @Checked
    void anExchangeLeavesTheInnerPointsToOtherCalls() throws Exception {
        clean(() -> {
            Domain line = shmem.allocDomain(Domain.shape(4 * PES).halo(1).periodic(true));
            long[] block = new long[line.length()];
            data.on(0).getNbi(0, block, line.index(1), 2);
            line.exchange(block);
            shmem.quiet();
        });
    }
}
