package org.jshmem.atomics.sync;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A team's members, gathered into groups of groups: first those that share an L3 cache, then those of one NUMA node,
 * then all. Every member builds the same tree from the same input.
 */
final class GroupTree {
    /** A group's values fill one cache line. Tests lower it, to get deep trees from small teams. */
    static final int FAN_IN = Integer.getInteger("jshmem.internal.fanIn", 8);

    /** A member, or a group of two or more nodes. */
    static final class Node {
        /** The member that stands for all below this node. */
        final int representative;

        final List<Node> children;

        @Nullable
        Node parent;

        int indexInParent;

        private Node(int representative, List<Node> children) {
            this.representative = representative;
            this.children = children;
        }

        /** The member whose slot holds this group's words. It is in the group, and is the home of no other. */
        int home() {
            return children.get(1).representative;
        }
    }

    private final List<Node> members = new ArrayList<>();

    private GroupTree() {}

    static long locality(int numaNode, int l3) {
        return (long) numaNode << Integer.SIZE | Integer.toUnsignedLong(l3);
    }

    /** Builds the tree of two or more members, each with its {@link #locality}. */
    static GroupTree of(long[] localities) {
        GroupTree tree = new GroupTree();
        Map<Long, List<Node>> byCache = new TreeMap<>();
        for (int member = 0; member < localities.length; member++) {
            tree.members.add(new Node(member, List.of()));
            add(byCache, localities[member], tree.members.get(member));
        }
        Map<Long, List<Node>> byNumaNode = new TreeMap<>();
        for (Map.Entry<Long, List<Node>> cache : byCache.entrySet()) {
            add(byNumaNode, cache.getKey() >> Integer.SIZE, join(cache.getValue()));
        }
        List<Node> numaNodes = new ArrayList<>();
        for (List<Node> caches : byNumaNode.values()) {
            numaNodes.add(join(caches));
        }
        join(numaNodes);
        return tree;
    }

    Node member(int member) {
        return members.get(member);
    }

    private static void add(Map<Long, List<Node>> lists, long key, Node node) {
        lists.putIfAbsent(key, new ArrayList<>());
        Objects.requireNonNull(lists.get(key)).add(node);
    }

    /** Puts nodes under one root, through as few levels of equal groups as will do. */
    private static Node join(List<Node> nodes) {
        if (nodes.size() == 1) {
            return nodes.getFirst();
        }
        int groups = Math.ceilDiv(nodes.size(), FAN_IN);
        List<Node> level = new ArrayList<>();
        for (int group = 0; group < groups; group++) {
            level.add(group(nodes.subList(group * nodes.size() / groups, (group + 1) * nodes.size() / groups)));
        }
        return join(level);
    }

    private static Node group(List<Node> children) {
        if (children.size() == 1) {
            return children.getFirst();
        }
        Node group = new Node(children.getFirst().representative, children);
        for (int index = 0; index < children.size(); index++) {
            children.get(index).parent = group;
            children.get(index).indexInParent = index;
        }
        return group;
    }
}
