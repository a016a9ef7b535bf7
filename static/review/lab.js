// The decision that follows the replay's position. It fetches a round only while it is open.
import { byId, element, formatNumber, pageData } from "../arcade/dom.js";
import { later } from "../arcade/visit.js";
import { box, capital, choices, count, decimal, duration, heading, note, percent, span, stillBoard, table } from "./parts.js";
import { explain, read } from "./requests.js";

const SETTLE_MS = 150; // So that dragging the scrubber asks for one round, not for each.
const { topScore: TOP_SCORE, blockPenalty: BLOCK_PENALTY } = pageData("page");
const SOURCES = {
  jev: `Jev scored each slide from 0 to ${TOP_SCORE} on each dimension. The highest utility was played.`,
  forced: "Only one slide was legal, so Jev was not asked.",
};

export class Lab {
  #decisions = new Map();
  #timer = null;
  #wanted = null;

  constructor(panel, playback, { summary, timeline }, page) {
    Object.assign(this, { panel, playback, summary, timeline, page, seat: page.seat === 1 ? 0 : page.names.length - 1 });
    const options = page.names.map((name, seat) => [seat, element("bdi", {}, name)]);
    choices(byId("lab-seats"), options, this.seat, (seat) => {
      this.seat = seat;
      this.open();
    }).hidden = options.length < 2;
    playback.addEventListener("change", () => {
      clearTimeout(this.#timer);
      if (panel.hidden) return;
      byId("lab").ariaBusy = true;
      this.#wanted = null;
      if (playback.isPlaying) byId("lab-title").textContent = "Pause to see a move";
      else this.#timer = later(() => this.open(), SETTLE_MS);
    });
  }

  async open() {
    const { moves } = this.summary.seats[this.seat];
    // Past a seat's last move, there may be requests that never came to a move.
    const lastAsked = this.seat === 1 ? this.timeline.latency_ms.length : 0;
    const round = Math.min(this.playback.round, Math.max(moves, lastAsked) - 1);
    const path = (this.#wanted = `${this.page.api}/lab?seat=${this.seat}&round=${round}`);
    let parts = [element("p", { className: "card empty" }, "This seat has made no move.")];
    try {
      if (round >= 0 && !this.#decisions.has(path)) this.#decisions.set(path, await read(path));
      if (round >= 0) parts = describe(this.#decisions.get(path), this.playback.turn);
    } catch (error) {
      parts = [element("p", { className: "notice bad", role: "alert" }, explain(error))];
    }
    if (path !== this.#wanted) return;
    byId("lab-title").textContent = round < 0 ? "Decision lab" : `Choosing move ${formatNumber(round + 1)}`;
    byId("lab").replaceChildren(...parts);
    byId("lab").ariaBusy = false;
  }
}

function describe(decision, turn) {
  const { source, engine_level: level, candidates, attempts, played } = decision;
  const valued = level && `Valued by the engine's ${level} level, in its own units. Values and lookahead are worked out now, and are not part of the record.`;
  const intro = !played ? "Jev was asked, but no move came of it." : (SOURCES[source] ?? valued ?? "The engine's values appear once the duel is over.");
  return [
    box("lab-intro", stillBoard(decision.cells, "Before the move", turn), note(intro)),
    box("candidates", ...candidates.map((candidate) => candidateCard(candidate, decision, turn))),
    ...(Object.keys(decision.criteria).length ? [criteria(decision.criteria)] : []),
    ...attempts.map((attempt, index) => exchange(attempt, decision.requests - attempts.length + index + 1)),
  ];
}

function candidateCard(candidate, { played, criteria: rubrics }, turn) {
  const { direction, features, lookahead, utility, engine_gap: gap } = candidate;
  const rows = [
    ["Points", `+${count(candidate.gain)}`],
    ["Empty cells", count(features.emptyCells)],
    ["Largest tile", count(features.largestTile)],
    ["In a corner", features.largestInCorner ? "yes" : "no"],
    ["Monotonicity", decimal(features.monotonicity)],
    ["Roughness", count(features.roughness)],
    ["Equal neighbours", count(features.equalNeighbours)],
    ["Blocked next", percent(features.blockProbability)],
    ...("summit_chance" in candidate ? [["Summit chance", percent(candidate.summit_chance)]] : []),
  ];
  const ahead = lookahead && `Looking ${count(lookahead.depth)} ahead: ${percent(lookahead.survival)} survival, +${count(lookahead.expectedGain)} points, ${count(lookahead.expectedEmptyCells)} empty cells.`;
  const standing = gap === undefined ? "" : gap ? `${formatNumber(Math.round(gap))} below the best` : "valued best";
  return box(
    `card candidate stack${direction === played ? " chosen" : ""}`,
    box("row", element("h3", {}, heading(turn.shown(direction))), direction === played ? span("pill accent", "played") : "", span("worth", utility === null ? standing : utility.toFixed(3))),
    box("candidate-facts", stillBoard(candidate.cells, `After ${turn.shown(direction)}`, turn), table(null, rows)),
    ahead ? note(ahead) : "",
    utility === null ? "" : arithmetic(candidate, rubrics),
  );
}

/** How the utility adds up: each dimension's weighted score, less the risk of a block. */
function arithmetic({ answers, features, block_penalty: penalty, utility }, rubrics) {
  const line = (label, middle, sum, amount) => box("term", box("", ...label), middle, span("muted", sum), element("b", {}, amount));
  const dimension = (answer) => {
    const label = [element("b", {}, capital(answer.dimension)), element("small", { className: "muted" }, `confidence ${decimal(answer.confidence)}`)];
    return line(label, distribution(answer, rubrics[answer.dimension]), `${answer.weight} × ${decimal(answer.score)}/${TOP_SCORE}`, answer.part.toFixed(3));
  };
  return box(
    "arithmetic",
    ...answers.map(dimension),
    line(["Block risk"], span(""), `−${BLOCK_PENALTY} × ${features.blockProbability}`, `${penalty ? "−" : ""}${penalty.toFixed(3)}`),
    line([element("b", {}, "Utility")], span(""), "", utility.toFixed(3)),
  );
}

function distribution({ probabilities }, levels) {
  const bars = probabilities.map((chance, grade) => {
    const bar = element("i", { title: `${grade}: ${percent(chance)}. ${levels[grade]}` });
    bar.style.setProperty("--chance", chance);
    return bar;
  });
  const label = probabilities.map((chance, grade) => `${grade}: ${percent(chance)}`).join(", ");
  return element("div", { className: "distribution", role: "img", ariaLabel: `Chances of each score. ${label}` }, ...bars);
}

const folded = (title, ...children) => element("details", { className: "card" }, element("summary", {}, title), ...children);

function criteria(rubrics) {
  const scale = ([dimension, levels]) => [
    element("h3", {}, capital(dimension)),
    element("ol", { start: 0, className: "small" }, ...levels.map((level) => element("li", {}, level))),
  ];
  return folded("What the five bars mean", ...Object.entries(rubrics).flatMap(scale));
}

function exchange(attempt, number) {
  const outcome = attempt.error ? "failed" : "answered";
  const text = (title, body) => [element("h3", {}, title), element("pre", { tabIndex: 0 }, body)];
  return folded(
    `Request ${number}: ${outcome} in ${duration(attempt.latency_ms)}`,
    note(`Event ${attempt.seq} of the journal. HTTP status: ${attempt.status ?? "none"}. Request id: ${attempt.request_id ?? "unknown"}.`),
    attempt.error ? element("p", { className: "bad small" }, attempt.error) : "",
    ...text("The request, byte for byte", attempt.request),
    ...(attempt.response ? text("The response's documented fields", attempt.response) : []),
  );
}
