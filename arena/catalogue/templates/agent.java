// An agent for THIS_ARENA. Try it with `arena run THIS_ARENA THIS_FILE`.
// `arena list THIS_ARENA --json` describes its observations. System.err goes to the log.

import java.io.*;
import java.util.*;

class Agent {
    // This is the "start" message, with the rules, this seat's index and the limits.
    static Json seat;
    static Random rng;

    // <act>
    // Gives a random legal action, as JSON. What the seat sees is in message.get("observation").
    static String act(Json message) {
        Json choices = seat.get("choices");
        return choose(choices, choices.get("shape").items(), message.get("mask"));
    }

    // Gives nested lists of this shape with a random legal choice in each place.
    static String choose(Json choices, List<Json> shape, Json mask) {
        List<Json> masks = mask.items();
        if (!shape.isEmpty()) {
            List<String> list = new ArrayList<>();
            List<Json> rest = shape.subList(1, shape.size());
            for (int i = 0; i < shape.get(0).number(); i++)
                list.add(choose(choices, rest, masks.isEmpty() ? mask : masks.get(i)));
            return list.toString();
        }
        int count = (int) choices.get("count").number(), choice = rng.nextInt(count);
        while (!masks.isEmpty() && masks.get(choice).number() == 0) choice = rng.nextInt(count);
        return String.valueOf((int) choices.get("first").number() + choice);
    }
    // </act>

    public static void main(String[] arguments) throws IOException {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        for (String line; (line = input.readLine()) != null; ) {
            Json message = new Json(line);
            if (message.get("type").is("start")) {
                seat = message;
                rng = new Random((long) seat.get("seed").number());
                System.out.println("{\"type\": \"ready\"}");
            } else if (message.get("type").is("observe")) {
                System.out.println("{\"type\": \"act\", \"action\": " + act(message) + "}");
            }
        }
    }
}

// A value in Arena's JSON, which has no spaces.
class Json {
    final String text;
    private List<Json> items;

    Json(String text) { this.text = text; }

    // Gives an object's value under a key, or null.
    Json get(String key) {
        for (int i = 0; i + 1 < items().size(); i += 2)
            if (items.get(i).is(key)) return items.get(i + 1);
        return new Json("null");
    }

    boolean is(String string) { return text.equals('"' + string + '"'); }

    // True is 1, false is 0 and null is NaN.
    double number() {
        if (text.equals("true") || text.equals("false")) return text.equals("true") ? 1 : 0;
        return text.equals("null") ? Double.NaN : Double.parseDouble(text);
    }

    // Gives a list's items, or an object's keys and values in turn.
    List<Json> items() {
        if (items != null) return items;
        items = new ArrayList<>();
        boolean quoted = false;
        for (int at = 0, from = 1, depth = 0; at < text.length(); at++) {
            char c = text.charAt(at);
            if (c == '\\') at++;
            else if (c == '"') quoted = !quoted;
            else if (quoted) continue;
            else if (c == '[' || c == '{') depth++;
            else if ((c == ']' || c == '}') ? --depth == 0 : depth == 1 && (c == ',' || c == ':')) {
                if (at > from) items.add(new Json(text.substring(from, at)));
                from = at + 1;
            }
        }
        return items;
    }
}
