package org.jshmem.launcher.hosts;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jshmem.heap.job.Log;
import org.jshmem.launcher.linux.JobFiles;
import org.jshmem.launcher.program.JobCommand;
import org.jshmem.launcher.program.JvmRequest;
import org.jshmem.launcher.supervise.PeProcess;
import org.jshmem.ucx.Agent;
import org.jshmem.ucx.AgentAddress;
import org.jshmem.ucx.Directory;
import org.jshmem.ucx.Outgoing;
import org.jshmem.ucx.SignIns;
import org.jshmem.ucx.UcxSettings;
import org.jspecify.annotations.Nullable;

/** One host's side of the {@link Admission}: its agent, and the connections that its processes make. */
final class HostNetwork {
    final Agent agent;
    final NetworkDevice device;

    private final HostMessage.Plan plan;
    private final List<Outgoing> ofAgent = new ArrayList<>();

    /** Null except while the PEs are connecting. */
    private @Nullable SignIns signIns;

    /** Loads UCX. The program's variables count, and then those of this host's login, which may be a site's. */
    HostNetwork(HostMessage.Plan plan) {
        this.plan = plan;
        JvmRequest program = plan.programs().getFirst();
        Map<String, String> variables = program.applyVariables(new HashMap<>(System.getenv()));
        device = NetworkDevice.choose(plan, variables.getOrDefault(NetworkDevice.VARIABLE, ""));
        UcxSettings ucx = UcxSettings.of(
                variables, Objects.requireNonNull(program.folder().file()), device.name());
        agent = new Agent(plan.token(), plan.hosts(), plan.host(), ucx);
    }

    /** Connects the agent, and tells the PEs, which have not started yet, how to connect. */
    void connect(List<AgentAddress> agents, JobFiles files, JobCommand command) {
        ofAgent.addAll(agent.connect(agents));
        signIns = new SignIns(files.create("jshmem-sign-ins-"));
        Directory directory = new Directory(plan.token(), agent.settings(), agents, signIns);
        Path path = files.write("jshmem-directory-", directory::writeTo);
        command.addTool(Agent.class, Directory.jvmOptions(path.toString()));
        if (plan.verbose()) {
            Log.decision(
                    "launcher",
                    "UCX " + agent.ucxVersion() + " from " + agent.settings().folder() + " on " + device.name());
        }
    }

    boolean isConnecting() {
        return signIns != null;
    }

    /**
     * Returns this host's connections once, when every PE has made its own; and otherwise null. A PE that has exited
     * with status 0, as after {@code -J-version}, makes none. One that has failed ends the job.
     */
    @Nullable
    List<Outgoing> takeConnections(List<PeProcess> pes) throws IOException {
        if (signIns == null) {
            return null;
        }
        Map<Integer, List<Outgoing>> byPe = signIns.read();
        for (PeProcess pe : pes) {
            if (pe.isGone() ? pe.exitValue() != 0 : !byPe.containsKey(pe.number)) {
                return null;
            }
        }
        signIns = null;
        List<Outgoing> all = new ArrayList<>(ofAgent);
        byPe.values().forEach(all::addAll);
        return all;
    }
}
