package org.jshmem.ucx;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jshmem.heap.job.JobFile;

/**
 * What a PE needs to reach the agents. It comes in a nameless file, so that the token is on no command line.
 *
 * @param token a random number that every message of the job carries
 * @param ucx the settings of this host's agent
 * @param agents each host's
 */
public record Directory(long token, UcxSettings ucx, List<AgentAddress> agents, SignIns signIns) {
    static final String PATH_PROPERTY = "jshmem.internal.directory";

    /** The options that make a PE use the directory in that file. The PE's class path needs this module's jar too. */
    public static List<String> jvmOptions(String path) {
        return List.of(
                "-D" + JobFile.TRANSPORT_PROPERTY + "=" + UcxTransport.class.getName(),
                "-D" + PATH_PROPERTY + "=" + path);
    }

    public void writeTo(OutputStream stream) throws IOException {
        DataOutputStream out = new DataOutputStream(stream);
        out.writeLong(token);
        out.writeInt(ucx.variables().size());
        for (Map.Entry<String, String> variable : ucx.variables().entrySet()) {
            out.writeUTF(variable.getKey());
            out.writeUTF(variable.getValue());
        }
        out.writeUTF(ucx.folder());
        out.writeUTF(ucx.device());
        out.writeInt(agents.size());
        for (AgentAddress agent : agents) {
            out.writeInt(agent.worker().length);
            out.write(agent.worker());
            out.writeUTF(agent.listener());
        }
        out.writeUTF(signIns.file().toString());
    }

    static Directory readFrom(InputStream stream) throws IOException {
        DataInputStream in = new DataInputStream(stream);
        long token = in.readLong();
        Map<String, String> variables = new HashMap<>();
        for (int left = in.readInt(); left > 0; left--) {
            variables.put(in.readUTF(), in.readUTF());
        }
        UcxSettings ucx = new UcxSettings(in.readUTF(), in.readUTF(), variables);
        List<AgentAddress> agents = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            agents.add(new AgentAddress(in.readNBytes(in.readInt()), in.readUTF()));
        }
        return new Directory(token, ucx, agents, new SignIns(Path.of(in.readUTF())));
    }
}
