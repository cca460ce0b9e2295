// Buys from the seller that it trusts most and from a random one, and sells honestly.
// Sellers are better in some eras than in others, so try keeping trust by era.
struct Agent {
    index: usize,
    trust: Vec<f64>,
}

impl Agent {
    // `seat` is the "start" message, with the rules, this seat's index and the limits.
    fn new(seat: Json) -> Self {
        let mut trust = vec![1.0; seat.get("count").number() as usize];
        // In an open market, more names than seats may trade.
        trust.resize(trust.len() * seat.get("rules").get("names").number() as usize, 0.0);
        Agent { index: seat.get("index").number() as usize, trust }
    }

    fn act(&mut self, message: Json, rng: &mut Rng) -> String {
        let (observation, trust) = (message.get("observation"), &mut self.trust);
        let phase = observation.get("phase");
        if phase.is("ask_reputations") {
            // A step opens, with the last one's results.
            let opinions = observation.get("results").get("opinions");
            let errors = opinions.get("errors").items();
            for (seller, error) in opinions.get("sellers").items().iter().zip(errors) {
                let own = &mut trust[seller.number() as usize];
                *own = 0.9 * *own + 0.1 / (1.0 + 10.0 * error.number().powi(2));
            }
            trust[self.index] = 0.0;
            let best = (0..trust.len()).max_by(|&a, &b| trust[a].total_cmp(&trust[b])).unwrap();
            let requests: Vec<[usize; 2]> = (0..observation.get("paintings").items().len())
                .flat_map(|painting| [[best, painting], [rng.below(trust.len()), painting]])
                .collect();
            format!(r#"{{"opinions": {requests:?}}}"#)
        } else if phase.is("choose_efforts") {
            r#"{"efforts": 4}"#.to_string()
        } else if phase.is("deliver") {
            let values = observation.get("orders").get("values").0;
            format!(r#"{{"weights": {trust:?}, "values": {values}}}"#)
        } else {
            "{}".to_string()
        }
    }
}
