package org.jshmem.tests.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jshmem.tests.support.Effort;
import org.jshmem.tests.support.TestHosts;
import org.jshmem.tests.support.TestHosts.Ucx;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.testkit.engine.EngineExecutionResults;
import org.junit.platform.testkit.engine.EngineTestKit;

/** The conformance suite across hosts. The quick form runs a part of it, once. */
class HostsConformanceTest {
    private static final String TWO = "host1:1,host2:1";
    private static final String THREE = "host1:1,host2:3,host3:1";

    static final List<Arguments> JOBS = Effort.FULL
            ? List.of(
                    Arguments.of(TWO, 2, Ucx.DEBIAN),
                    Arguments.of(TWO, 2, Ucx.CONDA_FORGE),
                    Arguments.of(THREE, 5, Ucx.DEBIAN),
                    Arguments.of(THREE, 5, Ucx.CONDA_FORGE))
            : List.of(Arguments.of(THREE, 5, Ucx.DEBIAN));

    /** Between hosts, a call with a Java array makes a small object. */
    private static final String LEFT_OUT = "[nested-class:Garbage]";

    private static final Set<String> QUICK = Set.of(
            "[nested-class:Atomics]",
            "bulkGetsMoveExactlyTheirRangeIntoEveryKindOfBuffer",
            "aStoreCountsItsBytesOnTheTarget",
            "[nested-class:Locks]",
            "everyPeReachesEveryElementOfAGlobalArray",
            "globalAtomicsAndBatchesLoseNoUpdate",
            "aBodyThatThrowsEndsForEachOnAllAndTheTeamStaysUsable",
            "dataMovesRightAtEverySize",
            "DomainsMatchTheSequentialModel",
            "routeDeliversEachRecordInTheSendersOrderAndThenItsOwn",
            "aMemberWhoseCodeThrowsGetsItsExceptionAndTheOthersHearOfIt",
            "eachLineGoesToOneMemberInRunsOfAboutEqualBytes",
            "randomSplitsAndCollectivesMatchTheSequentialModel",
            "finishWaitsForWhatHandlersSend",
            "everyMessageIsHandledDiscardedOrReported");

    @ParameterizedTest
    @FieldSource("JOBS")
    @Timeout(value = 20, unit = TimeUnit.MINUTES)
    void theSuitePasses(String list, int pes, Ucx ucx) throws IOException {
        PostDiscoveryFilter chosen = test -> {
            String id = test.getUniqueId().toString();
            return FilterResult.includedIf(
                    !id.contains(LEFT_OUT) && (Effort.FULL || QUICK.stream().anyMatch(id::contains)));
        };
        try (TestHosts hosts = new TestHosts(3)) {
            EngineTestKit.Builder suite = EngineTestKit.engine("junit-jupiter")
                    .configurationParameter(
                            "jshmem.junit.jvmOptions", "-Djshmem.full=false -Djshmem.fewerRounds=" + Effort.of(200, 50))
                    .configurationParameter("jshmem.internal.hosts", list)
                    .configurationParameter("jshmem.internal.remoteShell", hosts.remoteShell())
                    .configurationParameter("jshmem.internal.runAt", Integer.toString(pes))
                    .configurationParameter("junit.jupiter.execution.timeout.default", "3m")
                    .selectors(DiscoverySelectors.selectClass(ConformanceTest.class))
                    .filters(chosen);
            if (ucx != Ucx.DEBIAN) {
                suite = suite.configurationParameter("jshmem.internal.ucx", ucx.folder());
            }

            EngineExecutionResults results = suite.execute();

            assertThat(results.allEvents().failed().list()).isEmpty();
            assertThat(results.testEvents().succeeded().count()).isGreaterThan(Effort.of(15, 170));
        }
    }
}
