package org.jshmem.ucx;

import java.io.Serializable;

/**
 * How one host's agent is reached.
 *
 * @param worker what UCX needs to connect
 * @param listener the TCP address and port on which the agent listens during the start; empty over RDMA
 */
@SuppressWarnings("ArrayRecordComponent") // Addresses are never compared.
public record AgentAddress(byte[] worker, String listener) implements Serializable {}
