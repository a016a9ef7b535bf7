// The decision that follows the replay's position. It fetches a round only while it is open.
import { byId, element, formatNumber, pageData } from "../arcade/dom.js";
import { formatDecimal, gettext, pgettext } from "../arcade/language.js";
import { later } from "../arcade/visit.js";
import { afterMove, box, choices, count, decimal, duration, heading, note, percent, span, stillBoard, table } from "./parts.js";
import { explain, read } from "./requests.js";

const SETTLE_MS = 150; // So that dragging the scrubber asks for one round, not for each.
const { topScore: TOP_SCORE, blockPenalty: BLOCK_PENALTY } = pageData("page");
const SOURCES = {
  jev: gettext("Jev scored each slide from 0 to %(top)s on each dimension. The highest utility was played.", { top: TOP_SCORE }),
  forced: gettext("Only one slide was legal, so Jev was not asked."),
};
const DIMENSIONS = { merge: pgettext("what Jev judges", "Merge"), space: pgettext("what Jev judges", "Space"), anchor: pgettext("what Jev judges", "Anchor") };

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
      if (playback.isPlaying) byId("lab-title").textContent = gettext("Pause to see a move");
      else this.#timer = later(() => this.open(), SETTLE_MS);
    });
  }

  async open() {
    const { moves } = this.summary.seats[this.seat];
    // Past a seat's last move, there may be requests that never came to a move.
    const lastAsked = this.seat === 1 ? this.timeline.latency_ms.length : 0;
    const round = Math.min(this.playback.round, Math.max(moves, lastAsked) - 1);
    const path = (this.#wanted = `${this.page.api}/lab?seat=${this.seat}&round=${round}`);
    let parts = [element("p", { className: "card empty" }, gettext("This player has made no move."))];
    try {
      if (round >= 0 && !this.#decisions.has(path)) this.#decisions.set(path, await read(path));
      if (round >= 0) parts = describe(this.#decisions.get(path), this.playback.turn);
    } catch (error) {
      parts = [element("p", { className: "notice bad", role: "alert" }, explain(error))];
    }
    if (path !== this.#wanted) return;
    byId("lab-title").textContent = round < 0 ? gettext("Decision lab") : gettext("Choosing move %(move)s", { move: formatNumber(round + 1) });
    byId("lab").replaceChildren(...parts);
    byId("lab").ariaBusy = false;
  }
}

function describe(decision, turn) {
  const { source, candidates, attempts, played } = decision;
  const intro = !played ? gettext("Jev was asked, but no move came of it.") : (SOURCES[source] ?? gettext("Jev did not make this move."));
  return [
    box("lab-intro", stillBoard(decision.cells, gettext("Before the move"), turn), note(intro)),
    box("candidates", ...candidates.map((candidate) => candidateCard(candidate, decision, turn))),
    ...(Object.keys(decision.criteria).length ? [criteria(decision.criteria)] : []),
    ...attempts.map((attempt, index) => exchange(attempt, decision.requests - attempts.length + index + 1)),
  ];
}

function candidateCard(candidate, { played, criteria: rubrics }, turn) {
  const { direction, features, lookahead, utility } = candidate;
  const rows = [
    [gettext("Points"), `+${count(candidate.gain)}`],
    [gettext("Empty cells"), count(features.emptyCells)],
    [gettext("Largest tile"), String(features.largestTile)],
    [gettext("In a corner"), features.largestInCorner ? gettext("yes") : gettext("no")],
    [gettext("Tiles in order"), decimal(features.monotonicity)],
    [gettext("Uneven neighbours"), count(features.roughness)],
    [gettext("Equal neighbours"), count(features.equalNeighbours)],
    [gettext("Game over next"), percent(features.blockProbability)],
    ...("summit_chance" in candidate ? [[gettext("Chance of the goal"), percent(candidate.summit_chance)]] : []),
  ];
  const ahead = lookahead && gettext("Looking %(depth)s ahead: %(survival)s survival, +%(points)s points, %(cells)s empty cells.", { depth: count(lookahead.depth), survival: percent(lookahead.survival), points: count(lookahead.expectedGain), cells: count(lookahead.expectedEmptyCells) });
  return box(
    `card candidate stack${direction === played ? " chosen" : ""}`,
    box("row", element("h3", {}, heading(turn.shown(direction))), direction === played ? span("pill accent", pgettext("a move", "played")) : "", span("worth", utility === null ? "" : formatDecimal(utility, 3))),
    box("candidate-facts", stillBoard(candidate.cells, afterMove(turn.shown(direction)), turn), table(null, rows)),
    ahead ? note(ahead) : "",
    utility === null ? "" : arithmetic(candidate, rubrics),
  );
}

/** How the utility adds up: each dimension's weighted score, less the risk of a block. */
function arithmetic({ answers, features, block_penalty: penalty, utility }, rubrics) {
  const line = (label, middle, sum, amount) => box("term", box("", ...label), middle, span("muted", sum), element("b", {}, amount));
  const dimension = (answer) => {
    const label = [element("b", {}, DIMENSIONS[answer.dimension] ?? answer.dimension), element("small", { className: "muted" }, gettext("confidence %(confidence)s", { confidence: decimal(answer.confidence) }))];
    return line(label, distribution(answer, rubrics[answer.dimension]), `${formatNumber(answer.weight)} × ${decimal(answer.score)}/${TOP_SCORE}`, formatDecimal(answer.part, 3));
  };
  return box(
    "arithmetic",
    ...answers.map(dimension),
    line([gettext("Risk of game over")], span(""), `−${formatNumber(BLOCK_PENALTY)} × ${formatNumber(features.blockProbability)}`, `${penalty ? "−" : ""}${formatDecimal(penalty, 3)}`),
    line([element("b", {}, gettext("Utility"))], span(""), "", formatDecimal(utility, 3)),
  );
}

function distribution({ probabilities }, levels) {
  const bars = probabilities.map((chance, grade) => {
    const bar = element("i", { title: `${grade}: ${percent(chance)}. ${levels[grade]}`, lang: "en" });
    bar.style.setProperty("--chance", chance);
    return bar;
  });
  const label = probabilities.map((chance, grade) => `${grade}: ${percent(chance)}`).join(", ");
  return element("div", { className: "distribution", role: "img", ariaLabel: gettext("Chances of each score. %(chances)s", { chances: label }) }, ...bars);
}

const folded = (title, ...children) => element("details", { className: "card" }, element("summary", {}, title), ...children);

function criteria(rubrics) {
  const scale = ([dimension, levels]) => [
    element("h3", {}, DIMENSIONS[dimension] ?? dimension),
    element("ol", { start: 0, className: "small", lang: "en" }, ...levels.map((level) => element("li", {}, level))),
  ];
  return folded(gettext("What the five bars mean"), ...Object.entries(rubrics).flatMap(scale));
}

function exchange(attempt, number) {
  const request = { number, time: duration(attempt.latency_ms) };
  const text = (title, body) => [element("h3", {}, title), element("pre", { tabIndex: 0, lang: "en" }, body)];
  return folded(
    attempt.error ? gettext("Request %(number)s: failed in %(time)s", request) : gettext("Request %(number)s: answered in %(time)s", request),
    note(gettext("Event %(event)s of the duel. HTTP status: %(status)s. Request id: %(id)s.", { event: attempt.seq, status: attempt.status ?? pgettext("HTTP status", "none"), id: attempt.request_id ?? gettext("unknown") })),
    attempt.error ? element("p", { className: "bad small", lang: "en" }, attempt.error) : "",
    ...text(gettext("The request, byte for byte"), attempt.request),
    ...(attempt.response ? text(gettext("The response's documented fields"), attempt.response) : []),
  );
}
