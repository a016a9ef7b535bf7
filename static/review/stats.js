// The figures of each player, and of Jev.
import { element } from "../arcade/dom.js";
import { DIRECTIONS } from "../duels/rules.js";
import { ARROWS, box, card, choices, count, decimal, duration, heading, meter, note, percent, seatName, table } from "./parts.js";

const HEATMAPS = {
  occupancy: ["Occupancy", "The share of positions in which each cell held a tile."],
  merges: ["Merges", "How many merges ended in each cell."],
  spawns: ["Spawns", "How many new tiles landed in each cell."],
  largest_tile: ["Largest", "The share of positions in which each cell held the largest tile."],
};

export function showStats(panel, { summary, timings }, names, turn) {
  const { seats, jev } = summary;
  panel.replaceChildren(
    players(seats, names),
    heatmaps(seats, names, turn),
    directions(seats, names, turn),
    ...(jev ? [jevCard(jev)] : []),
    ...(timings.length ? [browserTiming(timings)] : []),
  );
}

const sideBySide = (seats, names, build) =>
  box("pair", ...seats.map((seat, number) => box(`stack seat-${number}`, seatName(names, number), build(seat))));

function players(seats, names) {
  const row = (label, read) => [label, ...seats.map(read)];
  const tiles = new Set(seats.flatMap(({ milestones }) => milestones.map(({ tile }) => tile)));
  const reached = (tile) => ({ milestones }) => {
    const milestone = milestones.find((one) => one.tile === tile);
    return milestone ? count(milestone.moves) : "–";
  };
  const rows = [
    row("Score", (seat) => count(seat.score)),
    row("Moves", (seat) => count(seat.moves)),
    row("Merges", (seat) => count(seat.merges)),
    row("Largest tile", (seat) => count(seat.largest_tile)),
    row("Largest in a corner", (seat) => percent(seat.corner_share)),
    row("Monotonicity", (seat) => decimal(seat.monotonicity)),
    row("Mean empty cells", (seat) => decimal(seat.empty_cells)),
    row("Median time a move", (seat) => (["engine", "jev", "recording"].includes(seat.source) ? "–" : duration(seat.move_ms?.p50))),
    ...[...tiles].map((tile) => row(`Moves to make ${tile}`, reached(tile))),
  ];
  const explanation = "Monotonicity is 1 when every row and column runs in order, and 0.5 at its most tangled.";
  return card("Players", table(names.map((_, seat) => seatName(names, seat)), rows), note(explanation));
}

function heatCell(tag, value, most, text) {
  const cell = element(tag, { className: "heat" }, text);
  cell.style.setProperty("--heat", most ? value / most : 0);
  return cell;
}

function heatmaps(seats, names, turn) {
  const [maps, caption] = [box(""), note("")];
  const show = (name) => {
    const isShare = name === "occupancy" || name === "largest_tile";
    const grid = ({ heatmaps: { [name]: counts }, moves }) => {
      const text = (value) => (!isShare ? count(value) : moves ? percent(value / moves) : "–");
      return box("heatmap", ...turn.cells(counts).map((value) => heatCell("span", value, Math.max(...counts), text(value))));
    };
    maps.replaceChildren(sideBySide(seats, names, grid));
    caption.textContent = HEATMAPS[name][1];
  };
  show("largest_tile");
  const options = Object.entries(HEATMAPS).map(([name, [label]]) => [name, label]);
  return card("Heatmaps", choices(box("tabs fill"), options, "largest_tile", show), maps, caption);
}

function directions(seats, names, turn) {
  const ways = DIRECTIONS.map((shown) => turn.meant(shown));
  const shares = ({ directions: counts, moves }) =>
    box("bars", ...ways.flatMap((way) => [element("span", {}, heading(turn.shown(way))), meter(moves && counts[way] / moves), element("b", {}, count(counts[way]))]));
  const matrix = ({ transitions }) => {
    const most = Math.max(...Object.values(transitions).flatMap(Object.values));
    const arrow = (way, scope) => element("th", { scope, ariaLabel: turn.shown(way) }, ARROWS[turn.shown(way)]);
    const row = (one) => element("tr", {}, arrow(one, "row"), ...ways.map((then) => heatCell("td", transitions[one][then], most, count(transitions[one][then]))));
    const head = element("tr", {}, element("td"), ...ways.map((way) => arrow(way, "col")));
    return element("table", { className: "matrix" }, head, ...ways.map(row));
  };
  return card(
    "Directions",
    sideBySide(seats, names, (seat) => box("stack", shares(seat), matrix(seat))),
    note("Each grid counts a move (its row) by the move that came next (its column)."),
  );
}

function jevCard(jev) {
  const latency = jev.latency_ms ?? {};
  const failures = jev.failures_by_status.map(({ status, count: times }) => `${times} × ${status ? `HTTP ${status}` : "no reply"}`);
  const isPartial = jev.metered_requests && jev.metered_requests < jev.requests;
  const atLeast = (text) => (isPartial ? `at least ${text}` : text);
  const dollars = (amount) => `$${amount.toLocaleString("en", { maximumSignificantDigits: 2 })}`;
  const rows = [
    ["Model", jev.model ?? "unknown"],
    ["Moves that Jev chose", count(jev.moves_by_source.jev)],
    ["Forced moves", count(jev.moves_by_source.forced)],
    ["Moves by the engine", count(jev.moves_by_source.engine)],
    ["Requests", count(jev.requests)],
    ["Retries", count(jev.retries)],
    ["Failures", jev.failures ? `${count(jev.failures)} (${failures.join(", ")})` : "0"],
    ["Latency, median", duration(latency.p50)],
    ["Latency, 90th percentile", duration(latency.p90)],
    ["Latency, 99th percentile", duration(latency.p99)],
    ["Mean confidence", decimal(jev.confidence)],
    ["Agreement with the engine", percent(jev.engine_agreement)],
    ["Input tokens", atLeast(count(jev.input_tokens))],
    ["Output tokens", atLeast(count(jev.output_tokens))],
    ["Requests with known usage", `${count(jev.metered_requests)} of ${count(jev.requests)}`],
    ["Estimated cost", jev.estimated_cost === null ? "unknown" : atLeast(dollars(jev.estimated_cost))],
  ];
  const explanation =
    "Confidence is how sure Jev was of its own scores; it says nothing about who wins. Agreement is with the " +
    `engine's master level, once the duel is over. The cost is at $${jev.price_per_million_tokens} for a million input tokens.`;
  return card("Jev", table(null, rows), note(explanation));
}

function browserTiming(timings) {
  const median = (field) => timings.map((timing) => timing[field]).sort((a, b) => a - b)[Math.ceil(timings.length / 2) - 1];
  const rows = [
    ["Moves timed", count(timings.length)],
    ["Median thinking time", duration(median("think_ms"))],
    ["Median wait for the server", duration(median("reply_ms"))],
  ];
  const explanation = "Your browser reported these, and only you see them. They lie outside the hash chain, and nothing checks them.";
  return card("Browser timing (untrusted)", table(null, rows), note(explanation));
}
