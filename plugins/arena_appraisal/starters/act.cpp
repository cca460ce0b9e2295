// Buys from the seller that it trusts most and from a random one, and sells honestly.
// Sellers are better in some eras than in others, so try keeping trust by era.
std::string act(Json message) {
    static std::vector<double> trust(seat["count"].number(), 1.0);
    // In an open market, more names than seats may trade.
    static size_t names = trust.size() * seat["rules"]["names"].number();
    trust.resize(names);
    Json observation = message["observation"], phase = observation["phase"];
    std::string list;
    if (phase.is("ask_reputations")) { // A step opens, with the last one's results.
        Json opinions = observation["results"]["opinions"];
        auto sellers = opinions["sellers"].items(), errors = opinions["errors"].items();
        for (size_t i = 0; i < sellers.size(); i++) {
            double &own = trust[sellers[i].number()];
            own = 0.9 * own + 0.1 / (1 + 10 * std::pow(errors[i].number(), 2));
        }
        trust[seat["index"].number()] = 0;
        size_t best = std::max_element(trust.begin(), trust.end()) - trust.begin();
        size_t paintings = observation["paintings"].items().size();
        for (size_t painting = 0; painting < paintings; painting++)
            for (size_t seller : {best, size_t(rng() % names)})
                list += ",[" + std::to_string(seller) + "," + std::to_string(painting) + "]";
        return R"({"opinions": [)" + list.erase(0, 1) + "]}";
    }
    if (phase.is("choose_efforts")) return R"({"efforts": 4})";
    if (phase.is("deliver")) {
        for (double weight : trust) list += "," + std::to_string(weight);
        std::string values(observation["orders"]["values"].text);
        return R"({"weights": [)" + list.erase(0, 1) + R"(], "values": )" + values + "}";
    }
    return "{}";
}
