    // Buys from the seller that it trusts most and from a random one, and sells honestly.
    // Sellers are better in some eras than in others, so try keeping trust by era.
    static List<Double> trust;

    static String act(Json message) {
        int seats = (int) seat.get("count").number();
        if (trust == null) trust = new ArrayList<>(Collections.nCopies(seats, 1.0));
        // In an open market, more names than seats may trade.
        int names = seats * (int) seat.get("rules").get("names").number();
        while (trust.size() < names) trust.add(0.0);
        Json observation = message.get("observation"), phase = observation.get("phase");
        if (phase.is("ask_reputations")) { // A step opens, with the last one's results.
            Json opinions = observation.get("results").get("opinions");
            List<Json> sellers = opinions.get("sellers").items();
            for (int i = 0; i < sellers.size(); i++) {
                int seller = (int) sellers.get(i).number();
                double error = opinions.get("errors").items().get(i).number();
                trust.set(seller, 0.9 * trust.get(seller) + 0.1 / (1 + 10 * error * error));
            }
            trust.set((int) seat.get("index").number(), 0.0);
            int best = trust.indexOf(Collections.max(trust));
            List<List<Integer>> requests = new ArrayList<>();
            for (int i = 0; i < observation.get("paintings").items().size(); i++) {
                requests.add(List.of(best, i));
                requests.add(List.of(rng.nextInt(names), i));
            }
            return "{\"opinions\": " + requests + "}";
        }
        if (phase.is("choose_efforts")) return "{\"efforts\": 4}";
        if (phase.is("deliver")) {
            String values = observation.get("orders").get("values").text;
            return "{\"weights\": " + trust + ", \"values\": " + values + "}";
        }
        return "{}";
    }
