// The figures of each player, and of Jev.
import { element } from "../arcade/dom.js";
import { gettext, locale } from "../arcade/language.js";
import { directionName } from "../duels/names.js";
import { DIRECTIONS } from "../duels/rules.js";
import { ARROWS, box, card, choices, count, decimal, duration, heading, meter, note, percent, seatName, table } from "./parts.js";

const HEATMAPS = {
  occupancy: [gettext("Filled"), gettext("The share of positions in which each cell held a tile.")],
  merges: [gettext("Merges"), gettext("How many merges ended in each cell.")],
  spawns: [gettext("New tiles"), gettext("How many new tiles landed in each cell.")],
  largest_tile: [gettext("Largest"), gettext("The share of positions in which each cell held the largest tile.")],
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
    row(gettext("Score"), (seat) => count(seat.score)),
    row(gettext("Moves"), (seat) => count(seat.moves)),
    row(gettext("Merges"), (seat) => count(seat.merges)),
    row(gettext("Largest tile"), (seat) => String(seat.largest_tile)),
    row(gettext("Largest in a corner"), (seat) => percent(seat.corner_share)),
    row(gettext("Tiles in order"), (seat) => decimal(seat.monotonicity)),
    row(gettext("Mean empty cells"), (seat) => decimal(seat.empty_cells)),
    row(gettext("Median time a move"), (seat) => (["engine", "jev", "recording"].includes(seat.source) ? "–" : duration(seat.move_ms?.p50))),
    ...[...tiles].map((tile) => row(gettext("Moves to make %(tile)s", { tile }), reached(tile))),
  ];
  const explanation = gettext("“Tiles in order” is 1 when every row and column runs in order, and 0.5 at its most tangled.");
  return card(gettext("Players"), table(names.map((_, seat) => seatName(names, seat)), rows), note(explanation));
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
  return card(gettext("Where on the board"), choices(box("tabs fill"), options, "largest_tile", show), maps, caption);
}

function directions(seats, names, turn) {
  const ways = DIRECTIONS.map((shown) => turn.meant(shown));
  const shares = ({ directions: counts, moves }) =>
    box("bars", ...ways.flatMap((way) => [element("span", {}, heading(turn.shown(way))), meter(moves && counts[way] / moves), element("b", {}, count(counts[way]))]));
  const matrix = ({ transitions }) => {
    const most = Math.max(...Object.values(transitions).flatMap(Object.values));
    const arrow = (way, scope) => element("th", { scope, ariaLabel: directionName(turn.shown(way)) }, ARROWS[turn.shown(way)]);
    const row = (one) => element("tr", {}, arrow(one, "row"), ...ways.map((then) => heatCell("td", transitions[one][then], most, count(transitions[one][then]))));
    const head = element("tr", {}, element("td"), ...ways.map((way) => arrow(way, "col")));
    return element("table", { className: "matrix" }, head, ...ways.map(row));
  };
  return card(
    gettext("Directions"),
    sideBySide(seats, names, (seat) => box("stack", shares(seat), matrix(seat))),
    note(gettext("Each grid counts a move (its row) by the move that came next (its column).")),
  );
}

function jevCard(jev) {
  const latency = jev.latency_ms ?? {};
  const failures = jev.failures_by_status.map(({ status, count: times }) => [times, status ? `HTTP ${status}` : gettext("no reply")].join(" × "));
  const isPartial = jev.metered_requests && jev.metered_requests < jev.requests;
  const atLeast = (text) => (isPartial ? gettext("at least %(amount)s", { amount: text }) : text);
  const dollars = (amount, digits = 2) => amount.toLocaleString(locale, { style: "currency", currency: "USD", currencyDisplay: "narrowSymbol", maximumSignificantDigits: digits });
  const rows = [
    [gettext("Model"), jev.model ?? gettext("unknown")],
    [gettext("Moves that Jev chose"), count(jev.moves_by_source.jev)],
    [gettext("Forced moves"), count(jev.moves_by_source.forced)],
    [gettext("Moves by the engine"), count(jev.moves_by_source.engine)],
    [gettext("Requests"), count(jev.requests)],
    [gettext("Retries"), count(jev.retries)],
    [gettext("Failures"), jev.failures ? `${count(jev.failures)} (${failures.join(", ")})` : "0"],
    [gettext("Latency, median"), duration(latency.p50)],
    [gettext("Latency, 90th percentile"), duration(latency.p90)],
    [gettext("Latency, 99th percentile"), duration(latency.p99)],
    [gettext("Mean confidence"), decimal(jev.confidence)],
    [gettext("Agreement with the engine"), percent(jev.engine_agreement)],
    [gettext("Input tokens"), atLeast(count(jev.input_tokens))],
    [gettext("Output tokens"), atLeast(count(jev.output_tokens))],
    [gettext("Requests with known usage"), gettext("%(some)s of %(all)s", { some: count(jev.metered_requests), all: count(jev.requests) })],
    [gettext("Estimated cost"), jev.estimated_cost === null ? gettext("unknown") : atLeast(dollars(jev.estimated_cost))],
  ];
  const explanation = gettext(
    "Confidence is how sure Jev was of its own scores; it says nothing about who wins. Agreement is with the engine's master level, once the duel is over. The cost is at %(price)s for a million input tokens.",
    { price: dollars(jev.price_per_million_tokens, 6) },
  );
  return card("Jev", table(null, rows), note(explanation));
}

function browserTiming(timings) {
  const median = (field) => timings.map((timing) => timing[field]).sort((a, b) => a - b)[Math.ceil(timings.length / 2) - 1];
  const rows = [
    [gettext("Moves timed"), count(timings.length)],
    [gettext("Median thinking time"), duration(median("think_ms"))],
    [gettext("Median wait for the server"), duration(median("reply_ms"))],
  ];
  const explanation = gettext("Your browser reported these, and only you see them. Nothing checks them.");
  return card(gettext("Times from your browser"), table(null, rows), note(explanation));
}
