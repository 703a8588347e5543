package org.jshmem.tests.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.testkit.engine.EngineTestKit;
import org.junit.platform.testkit.engine.Event;
import org.junit.platform.testkit.engine.Events;

/** The conformance suite under the checker, each test at one size and with its quick figures. */
@EnabledIfSystemProperty(named = "jshmem.full", matches = "true")
class CheckedConformanceTest {
    /** The litmus tests. */
    private static final Set<String> RACE_ON_PURPOSE = Set.of(
            "aPollingLoadIsNeverHoisted",
            "noLoadPassesAStoreAcrossQuiet",
            "nobodyLeavesABarrierOrASyncBeforeAllHaveEntered",
            "scalarsAreNeverTorn",
            "whoeverSeesAFlagAfterAFenceSeesTheData",
            "whoeverSeesASignalSeesTheData",
            "whoeverSeesAStoresCountSeesTheData");

    /** The checker makes garbage, which that chapter forbids, and would need 16 GiB on each PE for those arrays. */
    private static final Set<String> LEFT_OUT =
            Set.of("[nested-class:Garbage]", "anArrayOfOverFourGibibytes", "aGlobalArrayOfOverTwoBillionElements");

    @Test
    @Timeout(value = 15, unit = TimeUnit.MINUTES)
    void onlyTheTestsThatRaceOnPurposeAreReported() {
        PostDiscoveryFilter checkable = test -> FilterResult.includedIf(
                LEFT_OUT.stream().noneMatch(test.getUniqueId().toString()::contains));
        Events tests = EngineTestKit.engine("junit-jupiter")
                .configurationParameter("jshmem.internal.checkAt", "2")
                .configurationParameter("jshmem.junit.jvmOptions", "-Djshmem.full=false")
                .configurationParameter("junit.jupiter.execution.timeout.default", "5m")
                .selectors(selectClass("org.jshmem.tests.conformance.ConformanceTest"))
                .filters(checkable)
                .execute()
                .testEvents();

        Map<String, String> failures = new TreeMap<>();
        for (Event failed : tests.failed().list()) {
            TestExecutionResult result = failed.getRequiredPayload(TestExecutionResult.class);
            failures.put(
                    nameOf(failed.getTestDescriptor()),
                    String.valueOf(result.getThrowable().orElseThrow()));
        }
        assertThat(tests.succeeded().count()).isGreaterThan(100);
        assertThat(failures).containsOnlyKeys(RACE_ON_PURPOSE);
        assertThat(failures.values()).allMatch(failure -> failure.contains("data race on"));
    }

    private static String nameOf(TestDescriptor test) {
        return ((MethodSource) test.getSource().orElseThrow()).getMethodName();
    }
}
