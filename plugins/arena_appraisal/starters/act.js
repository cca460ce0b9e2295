// Buys from the seller that it trusts most and from a random one, and sells honestly.
// Sellers are better in some eras than in others, so try keeping trust by era.
let trust;

function act({ observation }) {
  const names = seat.count * seat.rules.names; // In an open market, more names than seats may trade.
  trust ??= Array(names).fill(0).fill(1, 0, seat.count);
  if (observation.phase === "ask_reputations") { // A step opens, with the last one's results.
    const { sellers, errors } = observation.results.opinions;
    sellers.forEach((seller, i) => {
      trust[seller] = 0.9 * trust[seller] + 0.1 / (1 + 10 * errors[i] ** 2);
    });
    trust[seat.index] = 0;
    const best = trust.indexOf(Math.max(...trust));
    const opinions = observation.paintings.flatMap((era, painting) => [
      [best, painting],
      [Math.floor(Math.random() * names), painting],
    ]);
    return { opinions };
  }
  if (observation.phase === "choose_efforts") return { efforts: 4 };
  if (observation.phase === "deliver") return { weights: trust, values: observation.orders.values };
  return {};
}
