package org.jshmem.tests.springboot;

import java.util.List;
import org.jshmem.Op;
import org.jshmem.Shmem;
import org.jspecify.annotations.NullMarked;
import org.slf4j.LoggerFactory;
import org.springframework.boot.CommandLineRunner;
import org.springframework.boot.ExitCodeGenerator;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

/**
 * Logs a sum over the PEs, and then fails with an exception that Spring Boot maps to status 75. With the argument
 * {@code consume} it instead answers each number that a mailbox brings with its square.
 */
@NullMarked
@SpringBootApplication
public class App implements CommandLineRunner {
    public static void main(String[] args) {
        SpringApplication.run(App.class, args);
    }

    @Override
    public void run(String... args) {
        if (List.of(args).contains("consume")) {
            consume();
            return;
        }
        try (Shmem shmem = Shmem.init()) {
            LoggerFactory.getLogger(App.class)
                    .info("{} PEs answered", shmem.world().reduce(Op.SUM, 1));
            shmem.barrierAll();
        }
        throw new TryAgainException();
    }

    private static void consume() {
        try (Shmem shmem = Shmem.init()) {
            shmem.allocMailbox(message -> {
                        long number = message.getLong();
                        message.mailbox().send(message.source(), number * number);
                    })
                    .free();
        }
    }

    private static final class TryAgainException extends RuntimeException implements ExitCodeGenerator {
        private static final long serialVersionUID = 1;

        @Override
        public int getExitCode() {
            return 75;
        }
    }
}
