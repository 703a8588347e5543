package org.jshmem.tests.check;

import java.util.List;
import java.util.function.Consumer;
import org.jshmem.Context;
import org.jshmem.Mailbox;

/** What a message and {@code finish} order. */
abstract class MailboxRules extends Twins {
    @Checked
    void aHandlerSeesWhatWasPutOnItsPeBeforeTheMessage() throws Exception {
        twins(
                () -> {
                    Mailbox mailbox = shmem.allocMailbox(
                            message -> data.on((int) message.getLong()).get(0));
                    int target = mended ? 1 : 2;
                    on(0, () -> {
                        data.on(target).put(0, 1);
                        mailbox.send(1, target);
                        mailbox.flush();
                    });
                    on(1, mailbox::receive);
                    shmem.syncAll();
                    mailbox.free();
                },
                "index 0 of PE 2's",
                "the put may still be pending");
    }

    @Checked
    void finishComesAfterEveryHandler() throws Exception {
        twins(
                () -> {
                    Mailbox mailbox = shmem.allocMailbox(message -> {
                        long hops = message.getLong();
                        data.set(0, hops);
                        data.on((me + 1) % PES).atomicInc(1);
                        if (hops > 0) {
                            message.mailbox()
                                    .to((me + 1) % PES)
                                    .putLong(hops - 1)
                                    .send();
                        }
                    });
                    on(0, () -> mailbox.send(1, mended ? 10 : 0));
                    ifMended(mailbox::finish);
                    on(2, () -> data.on(1).get(0, new long[2]));
                    mailbox.free();
                },
                "index 0 of",
                ": set, at");
    }

    @Checked
    void everyFormOfSendBringsTheEarlierPutsButNotTheLaterOnes() throws Exception {
        for (Consumer<Mailbox> send : List.<Consumer<Mailbox>>of(
                mailbox -> mailbox.send(1, 0),
                mailbox -> mailbox.send(1, new byte[0], 0, 0),
                mailbox -> mailbox.send(1, new byte[20_000], 0, 20_000),
                mailbox -> mailbox.to(1).putString("text").send())) {
            twins(
                    () -> {
                        Mailbox mailbox = shmem.allocMailbox(_ -> data.get(mended ? 0 : 1), 4096);
                        on(0, () -> {
                            data.on(1).put(0, 1);
                            send.accept(mailbox);
                            data.on(1).put(1, 1);
                        });
                        mailbox.free();
                    },
                    "index 1 of PE 1's",
                    "PE 0: put, at",
                    "PE 1: get, at");
        }
    }

    @Checked
    void anAnswerOrdersTheAskerAfterTheHandler() throws Exception {
        twins(
                () -> {
                    Mailbox mailbox = shmem.allocMailbox(message -> {
                        if (me == 1) {
                            data.set(0, data.get(2));
                            message.mailbox().send(0, 0);
                            data.set(1, 1);
                        }
                    });
                    on(0, () -> {
                        data.on(1).put(2, 1);
                        mailbox.send(1, 0);
                        mailbox.receive();
                        data.on(1).put(2, 2);
                        data.on(1).get(mended ? 0 : 1);
                    });
                    mailbox.free();
                },
                "index 1 of PE 1's",
                "PE 1: set, at");
    }

    @Checked
    void finishIsABarrierAndSoCompletesOnlyTheDefaultContext() throws Exception {
        twins(
                () -> {
                    Mailbox mailbox = shmem.allocMailbox(_ -> {});
                    try (Context context = shmem.world().createContext()) {
                        on(0, () -> (mended ? data.on(1) : data.on(context, 1)).put(0, 1));
                        mailbox.finish();
                        data.get(0);
                    }
                    mailbox.free();
                },
                "complete only the default context");
    }

    @Checked
    void aMessageReadsAndWritesItsJavaArrays() throws Exception {
        byte[] bytes = new byte[8];
        Mailbox deaf = shmem.allocMailbox(_ -> {});
        Mailbox copier = shmem.allocMailbox(message -> message.get(bytes, 0, 8));
        usesPendingBuffer("send", bytes, () -> deaf.send(me, bytes, 0, 8));
        usesPendingBuffer(
                "Writer.put", bytes, () -> deaf.to(me).put(bytes, 0, 8).send());
        usesPendingBuffer("Message.get", bytes, () -> {
            copier.send(me, 0);
            copier.receive();
        });
        deaf.free();
        copier.free();
    }
}
