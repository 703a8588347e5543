import org.jshmem.*;

/** Join.java CUSTOMERS ORDERS prints the ten who spent most. After a header, rows begin id,name or customer,cents. */
void main(String[] files) throws IOException {
    record Customer(long id, String name) {}
    record Order(long customer, long cents) {}
    record Total(String name, long cents) {}
    if (files.length != 2) throw new IllegalArgumentException("usage: shmemrun [-n PES] Join.java CUSTOMERS ORDERS");
    try (Shmem shmem = Shmem.init();
            Stream<String[]> people = shmem.world().lines(Path.of(files[0]), 1).map(row -> row.split(",", 3));
            Stream<String[]> sales = shmem.world().lines(Path.of(files[1]), 1).map(row -> row.split(",", 3))) {
        Team world = shmem.world();
        List<Order> orders = sales.map(f -> new Order(Long.parseLong(f[0]), Long.parseLong(f[1]))).toList();
        Map<Long, Long> spent = world.route(Order.class, orders, order -> world.owner(order.customer)).stream()
                .collect(Collectors.toMap(Order::customer, Order::cents, Long::sum));
        List<Customer> customers = people.map(f -> new Customer(Long.parseLong(f[0]), f[1])).toList();
        var best = new PriorityQueue<>(Comparator.comparingLong(Total::cents).thenComparing(Total::name));
        for (Customer c : world.route(Customer.class, customers, customer -> world.owner(customer.id))) {
            if (c.name.startsWith("\"")) throw new IllegalArgumentException("write names without quotes: " + c.name);
            if (best.add(new Total(c.name, spent.getOrDefault(c.id, 0L))) && best.size() > 10) best.remove();
        }
        List<Total> all = world.collect(Total.class, best);
        if (world.myPe() == 0) all.stream().sorted(best.comparator().reversed()).limit(10).forEach(IO::println);
    }
}
