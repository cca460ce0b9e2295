// Buys from the seller that it trusts most and from a random one, and sells honestly.
// Sellers are better in some eras than in others, so try keeping trust by era.
double *trust;

void act(const char *message) {
    const char *observation = field(message, "observation"), *phase = field(observation, "phase");
    int seats = number(field(seat, "count")), count, best = 0;
    // In an open market, more names than seats may trade.
    int names = seats * number(field(field(seat, "rules"), "names"));
    if (!trust) {
        trust = calloc(names, sizeof(double));
        for (int seller = 0; seller < seats; seller++) trust[seller] = 1;
    }
    if (is(phase, "ask_reputations")) { // A step opens, with the last one's results.
        const char *opinions = field(field(observation, "results"), "opinions");
        double *sellers = numbers(field(opinions, "sellers"), &count);
        double *errors = numbers(field(opinions, "errors"), &count);
        for (int i = 0; i < count; i++) {
            int seller = sellers[i];
            trust[seller] = 0.9 * trust[seller] + 0.1 / (1 + 10 * errors[i] * errors[i]);
        }
        free(sellers);
        free(errors);
        trust[(int)number(field(seat, "index"))] = 0;
        for (int seller = 0; seller < names; seller++)
            if (trust[seller] > trust[best]) best = seller;
        free(numbers(field(observation, "paintings"), &count));
        printf("{\"opinions\": [");
        for (int i = 0; i < count; i++)
            printf("%s[%d,%d],[%d,%d]", i > 0 ? "," : "", best, i, rand() % names, i);
        printf("]}");
    } else if (is(phase, "choose_efforts")) {
        printf("{\"efforts\": 4}");
    } else if (is(phase, "deliver")) {
        const char *values = field(field(observation, "orders"), "values");
        printf("{\"values\": %.*s, \"weights\": [", (int)(end_of(values) - values), values);
        for (int i = 0; i < names; i++) printf("%s%g", i > 0 ? "," : "", trust[i]);
        printf("]}");
    } else {
        printf("{}");
    }
}
