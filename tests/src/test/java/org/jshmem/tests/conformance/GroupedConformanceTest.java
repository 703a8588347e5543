package org.jshmem.tests.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jshmem.tests.support.Effort;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.testkit.engine.EngineExecutionResults;
import org.junit.platform.testkit.engine.EngineTestKit;

/**
 * The conformance suite with every team meeting through groups, as only those of over 16 otherwise do. Groups of two
 * give five PEs a tree of three levels. The quick form runs a few of its tests, at one size.
 */
class GroupedConformanceTest {
    private static final String OPTIONS = "-Djshmem.internal.flatLimit=1 -Djshmem.internal.fanIn=2 -Djshmem.full=false";

    private static final Set<String> QUICK = Set.of(
            "[nested-class:CollectiveRefusals]",
            "[nested-class:Deadlock]",
            "teamsMeetInTheFormThatTheJobAsksFor",
            "scalarsAreReducedAndScannedInTeamOrder",
            "nobodyLeavesABarrierOrASyncBeforeAllHaveEntered",
            "randomSplitsAndCollectivesMatchTheSequentialModel",
            "finishWaitsForWhatHandlersSend");

    @Test
    @Timeout(value = 20, unit = TimeUnit.MINUTES)
    void theSuitePassesOnGroups() {
        EngineTestKit.Builder suite = EngineTestKit.engine("junit-jupiter")
                .configurationParameter("jshmem.junit.jvmOptions", OPTIONS)
                .configurationParameter("junit.jupiter.execution.timeout.default", "2m")
                .selectors(DiscoverySelectors.selectClass(ConformanceTest.class));
        if (!Effort.FULL) {
            PostDiscoveryFilter quick = test -> FilterResult.includedIf(
                    QUICK.stream().anyMatch(test.getUniqueId().toString()::contains));
            suite = suite.configurationParameter("jshmem.internal.runAt", "5").filters(quick);
        }

        EngineExecutionResults results = suite.execute();

        assertThat(results.allEvents().failed().list()).isEmpty();
        assertThat(results.testEvents().succeeded().count()).isGreaterThan(Effort.of(10, 400));
    }
}
