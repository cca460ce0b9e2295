// An agent for THIS_ARENA. Try it with `arena run THIS_ARENA THIS_FILE`.
// `arena list THIS_ARENA --json` describes its observations. eprintln! goes to the log.

// A value in Arena's JSON, which has no spaces.
#[derive(Clone, Copy)]
struct Json<'a>(&'a str);

impl<'a> Json<'a> {
    // Gives an object's value under a key, or null.
    fn get(self, key: &str) -> Json<'a> {
        self.items().chunks(2).find(|pair| pair[0].is(key)).map_or(Json("null"), |pair| pair[1])
    }

    fn is(self, string: &str) -> bool {
        self.0.trim_matches('"') == string
    }

    // True is 1, false is 0 and null is NaN.
    fn number(self) -> f64 {
        match self.0 {
            "true" => 1.0,
            "false" => 0.0,
            text => text.parse().unwrap_or(f64::NAN),
        }
    }

    // Gives a list's items, or an object's keys and values in turn.
    fn items(self) -> Vec<Json<'a>> {
        let (mut found, mut from, mut depth) = (Vec::new(), 1, 0);
        let (mut quoted, mut escaped) = (false, false);
        for (at, byte) in self.0.bytes().enumerate() {
            match byte {
                _ if escaped => escaped = false,
                b'\\' => escaped = true,
                b'"' => quoted = !quoted,
                _ if quoted => {}
                b'[' | b'{' => depth += 1,
                b']' | b'}' if depth > 1 => depth -= 1,
                b']' | b'}' | b',' | b':' if depth == 1 && at > from => {
                    found.push(Json(&self.0[from..at]));
                    from = at + 1;
                }
                _ => {}
            }
        }
        found
    }
}

// A linear congruential generator, since Rust's standard library has none.
struct Rng(u64);

impl Rng {
    fn below(&mut self, count: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % count
    }
}

// <act>
struct Agent<'a> {
    choices: Json<'a>,
}

impl<'a> Agent<'a> {
    // `seat` is the "start" message, with the rules, this seat's index and the limits.
    fn new(seat: Json<'a>) -> Self {
        Agent { choices: seat.get("choices") }
    }

    // Gives a random legal action, as JSON. What the seat sees is in message.get("observation").
    fn act(&mut self, message: Json, rng: &mut Rng) -> String {
        self.choose(&self.choices.get("shape").items(), message.get("mask"), rng)
    }

    // Gives nested lists of this shape with a random legal choice in each place.
    fn choose(&self, shape: &[Json], mask: Json, rng: &mut Rng) -> String {
        let masks = mask.items();
        if let Some((size, rest)) = shape.split_first() {
            let list: Vec<String> = (0..size.number() as usize)
                .map(|i| self.choose(rest, *masks.get(i).unwrap_or(&mask), rng))
                .collect();
            return format!("[{}]", list.join(","));
        }
        let legal: Vec<usize> = (0..self.choices.get("count").number() as usize)
            .filter(|&choice| masks.is_empty() || masks[choice].number() == 1.0)
            .collect();
        (self.choices.get("first").number() + legal[rng.below(legal.len())] as f64).to_string()
    }
}
// </act>

fn main() {
    let mut lines = std::io::stdin().lines().map_while(Result::ok);
    let start = lines.next().expect("the first line is the start");
    let mut rng = Rng(Json(&start).get("seed").number() as u64);
    let mut agent = Agent::new(Json(&start));
    println!(r#"{{"type": "ready"}}"#);
    for line in lines.filter(|line| Json(line).get("type").is("observe")) {
        let action = agent.act(Json(&line), &mut rng);
        println!(r#"{{"type": "act", "action": {action}}}"#);
    }
}
