// An agent for THIS_ARENA. Try it with `arena run THIS_ARENA THIS_FILE`.
// `arena list THIS_ARENA --json` describes its observations. console.error writes to the log.

let seat; // This is the "start" message, with the rules, this seat's index and the limits.

// <act>
// Plays a random legal action. What the seat sees is in message.observation.
// Arena seeds Math.random, so a match can be repeated.
function act(message) {
  const { count, shape, first } = seat.choices;
  function choose(axis, mask) {
    if (axis < shape.length) {
      return Array.from({ length: shape[axis] }, (_, i) => choose(axis + 1, mask && mask[i]));
    }
    const legal = [...Array(count).keys()].filter((choice) => !mask || mask[choice]);
    return first + legal[Math.floor(Math.random() * legal.length)];
  }
  return choose(0, message.mask);
}
// </act>

require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const message = JSON.parse(line);
  if (message.type === "start") {
    seat = message;
    console.log(JSON.stringify({ type: "ready" }));
  } else if (message.type === "observe") {
    console.log(JSON.stringify({ type: "act", action: act(message) }));
  }
});
