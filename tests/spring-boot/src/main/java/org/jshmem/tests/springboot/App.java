package org.jshmem.tests.springboot;

import org.jshmem.Op;
import org.jshmem.Shmem;
import org.jspecify.annotations.NullMarked;
import org.slf4j.LoggerFactory;
import org.springframework.boot.CommandLineRunner;
import org.springframework.boot.ExitCodeGenerator;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

/** Logs a sum over the PEs, and then fails with an exception that Spring Boot maps to status 75. */
@NullMarked
@SpringBootApplication
public class App implements CommandLineRunner {
    public static void main(String[] args) {
        SpringApplication.run(App.class, args);
    }

    @Override
    public void run(String... args) {
        try (Shmem shmem = Shmem.init()) {
            LoggerFactory.getLogger(App.class)
                    .info("{} PEs answered", shmem.world().reduce(Op.SUM, 1));
            shmem.barrierAll();
        }
        throw new TryAgainException();
    }

    private static final class TryAgainException extends RuntimeException implements ExitCodeGenerator {
        private static final long serialVersionUID = 1;

        @Override
        public int getExitCode() {
            return 75;
        }
    }
}
