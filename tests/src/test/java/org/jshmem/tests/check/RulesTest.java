package org.jshmem.tests.check;

import org.junit.jupiter.api.Nested;

/** A racy program and its mended twin for each rule. The chapters are nested in one class so that they share a job. */
class RulesTest {
    @Nested
    class Accesses extends AccessRules {}

    @Nested
    class Completion extends CompletionRules {}

    @Nested
    class Signals extends SignalRules {}

    @Nested
    class Collectives extends CollectiveRules {}

    @Nested
    class Globals extends GlobalRules {}

    @Nested
    class Domains extends DomainRules {}

    @Nested
    class Mailboxes extends MailboxRules {}
}
