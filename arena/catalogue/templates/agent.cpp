// An agent for THIS_ARENA. Try it with `arena run THIS_ARENA THIS_FILE`.
// `arena list THIS_ARENA --json` describes its observations. std::cerr goes to the log.

#include <algorithm>
#include <cmath>
#include <iostream>
#include <random>
#include <string>
#include <string_view>
#include <vector>

// A value in Arena's JSON, which has no spaces.
struct Json {
    std::string_view text;

    // Gives an object's value under a key, or null.
    Json operator[](std::string_view key) const {
        std::vector<Json> all = items();
        for (size_t i = 0; i + 1 < all.size(); i += 2)
            if (all[i].is(key)) return all[i + 1];
        return {"null"};
    }

    bool is(std::string_view string) const { return text == '"' + std::string(string) + '"'; }

    // True is 1, false is 0 and null is NAN.
    double number() const { return text == "true" ? 1 : text == "null" ? NAN : atof(text.data()); }

    // Gives a list's items, or an object's keys and values in turn.
    std::vector<Json> items() const {
        std::vector<Json> found;
        bool quoted = false;
        for (size_t at = 0, from = 1, depth = 0; at < text.size(); at++) {
            char c = text[at];
            if (c == '\\') at++;
            else if (c == '"') quoted = !quoted;
            else if (quoted) continue;
            else if (c == '[' || c == '{') depth++;
            else if ((c == ']' || c == '}') ? --depth == 0 : depth == 1 && (c == ',' || c == ':')) {
                if (at > from) found.push_back({text.substr(from, at - from)});
                from = at + 1;
            }
        }
        return found;
    }
};

Json seat; // This is the "start" message, with the rules, this seat's index and the limits.
std::mt19937_64 rng;

// <act>
// Gives nested lists of this shape with a random legal choice in each place.
std::string choose(Json choices, const std::vector<Json> &shape, size_t axis, Json mask) {
    std::vector<Json> masks = mask.items();
    if (axis < shape.size()) {
        std::string list;
        for (int i = 0; i < shape[axis].number(); i++) {
            if (i > 0) list += ",";
            list += choose(choices, shape, axis + 1, masks.empty() ? mask : masks[i]);
        }
        return "[" + list + "]";
    }
    int count = choices["count"].number(), choice = rng() % count;
    while (!masks.empty() && !masks[choice].number()) choice = rng() % count;
    return std::to_string(int(choices["first"].number()) + choice);
}

// Gives a random legal action, as JSON. What the seat sees is in message["observation"].
std::string act(Json message) {
    static Json choices = seat["choices"];
    return choose(choices, choices["shape"].items(), 0, message["mask"]);
}
// </act>

int main() {
    std::ios::sync_with_stdio(false);
    for (std::string line, start; std::getline(std::cin, line);) {
        Json message{line};
        if (message["type"].is("start")) {
            seat.text = start = line;
            rng.seed(seat["seed"].number());
            std::cout << R"({"type": "ready"})" << std::endl;
        } else if (message["type"].is("observe")) {
            std::string action = act(message);
            std::cout << R"({"type": "act", "action": )" << action << "}" << std::endl;
        }
    }
}
