// Each player's chance of the next big tile, with the mistakes marked. It needs odds.css and chart.css.
import { element, formatNumber } from "../arcade/dom.js";
import { gettext, ngettext, pgettext } from "../arcade/language.js";
import { levelName } from "../duels/names.js";
import { chanceInWords } from "./chance.js";
import { box, percent } from "./parts.js";

const SVG = "http://www.w3.org/2000/svg";
const MOST_STEPS = 400; // That a curve is drawn in. A long game's takes several moves to each.
const TILE_WIDTH = 0.11; // Of the plot, that the label of a big tile needs.

export const TOO_SAFE = gettext("Too little was at stake in these moves to give them an accuracy.");

export const STRONGER = [
  gettext("Stronger than the engine"),
  gettext("This game made 65536, which the engine hardly ever does, so it judges no move of it."),
];

/** @param {...string} texts */
const labels = (...texts) => texts.map((text) => element("span", {}, text));

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 */
function shape(tag, attributes) {
  const made = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

/**
 * The rounds to draw: the first, the last, and of each step the highest and the lowest.
 * @param {number[]} curve
 * @param {number} step
 */
function thinned(curve, step) {
  const rounds = [0, curve.length - 1];
  for (let first = 0; first < curve.length; first += step) {
    const part = curve.slice(first, first + step);
    rounds.push(first + part.indexOf(Math.max(...part)), first + part.indexOf(Math.min(...part)));
  }
  return rounds;
}

/**
 * Labels for the big tiles that were made, as far as there is room, the largest first.
 * @param {[number, number][]} goals
 * @param {number} length
 */
function tileLabels(goals, length) {
  const made = goals.slice(1).map(([round, next]) => ({ share: round / length, tile: next / 2 }));
  let room = 1;
  return made.reverse().flatMap(({ share, tile }) => {
    if (share > room || share < TILE_WIDTH) return [];
    room = share - TILE_WIDTH;
    const label = element("span", { className: "odds-tile", ariaHidden: "true" }, String(tile));
    label.style.left = `${100 * share}%`;
    return [label];
  });
}

/**
 * @param {HTMLElement} place
 * @param {import("./opinion.js").Opinion} opinion
 * @param {{names: string[], seat: number | null, onMark: (seat: number, round: number) => void}} view
 */
export function drawOdds(place, { odds, seats }, { names, seat: own, onMark }) {
  const { goals, assumes } = odds;
  const isSummit = assumes !== "network";
  // A machine that plays on after its rival would squeeze their game into a corner.
  const reviewed = odds.curves.filter((_, seat) => seats[seat]).map((curve) => curve.length);
  const most = Math.max(0, ...reviewed);
  const curves = odds.curves.map((curve) => (most && !isSummit ? curve.slice(0, most) : curve));
  const length = Math.max(1, ...curves.map((curve) => curve.length - 1));
  const called = names.map((name, seat) => (seat === own ? gettext("You") : name));
  const backToFront = (own === 1 ? [0, 1] : [1, 0]).filter((seat) => curves[seat]?.length);

  const svg = shape("svg", {
    viewBox: `0 0 ${length} 1`,
    preserveAspectRatio: "none",
    role: "img",
  });
  svg.ariaLabel = backToFront
    .map((seat) => {
      const curve = curves[seat];
      return ngettext(
        "%(name)s: from %(first)s to %(last)s in %(count)s move.",
        "%(name)s: from %(first)s to %(last)s in %(count)s moves.",
        curve.length - 1,
        { name: called[seat], first: percent(curve[0]), last: percent(curve.at(-1)) },
      );
    })
    .join(" ");
  for (const seat of backToFront) {
    const slips = seats[seat]?.mistakes ?? [];
    const rounds = new Set([
      ...thinned(curves[seat], Math.ceil(length / MOST_STEPS)),
      ...slips.map(({ round }) => round),
    ]);
    const points = [...rounds]
      .sort((one, other) => one - other)
      .flatMap((round) => {
        // Through the low of each mistake, which a lucky tile may have made up for at once.
        const slip = slips.find((mistake) => mistake.round === round);
        const low = slip ? [round + 0.5, 1 - slip.directions[slip.played].chance] : [];
        return [round, 1 - curves[seat][round], ...low];
      });
    svg.append(shape("polyline", { points: points.join(" "), class: `seat-${seat}` }));
    const fall = seats[seat]?.unlucky;
    if (!fall) continue;
    const drop = `M${fall.round} ${1 - curves[seat][fall.round]} ${fall.round + 1} ${1 - fall.after}`;
    svg.append(shape("path", { d: drop, class: "unlucky-fall" }));
  }

  const marks = backToFront.flatMap((seat) =>
    (seats[seat]?.mistakes ?? []).map(({ round, played, better, directions }, rank) => {
      const [before, after] = [better, played].map((way) => chanceInWords(directions[way].chance));
      const title = gettext("Move %(move)s, %(name)s: from %(before)s to %(after)s", {
        move: formatNumber(round + 1),
        name: called[seat],
        before,
        after,
      });
      const mark = element("button", {
        type: "button",
        className: `odds-mark seat-${seat}`,
        title,
      });
      mark.style.left = `${(100 * (round + 0.5)) / length}%`;
      mark.style.top = `${100 * (1 - directions[played].chance)}%`;
      mark.style.zIndex = rank ? "" : "1"; // Where dots overlap, the worst is on top.
      mark.onclick = () => onMark(seat, round);
      return mark;
    }),
  );

  const keys = called.map((name, seat) => element("bdi", { className: `seat-${seat}` }, name));
  const caption = [
    isSummit
      ? gettext("If the engine's %(level)s level played on from there.", {
          level: levelName(assumes),
        })
      : gettext("How often the engine would double the largest tile, if it played on from there."),
  ];
  if (marks.length) caption.push(gettext("Dots mark the worst mistakes."));
  const title = isSummit ? gettext("Chance of the goal") : gettext("Chance of the next big tile");
  const tiles = tileLabels(goals?.[backToFront.at(-1)] ?? [], length);
  place.classList.add("odds");
  place.replaceChildren(
    box("odds-head", element("b", {}, title), ...(backToFront.length > 1 ? keys : [])),
    box(
      "axes",
      box("y-axis", ...labels(percent(1), percent(0.5), percent(0))),
      box("plot-area", ...tiles, svg, ...marks),
      box(
        "x-axis",
        ...labels(
          pgettext("of a game", "Start"),
          gettext("Move %(move)s", { move: formatNumber(length) }),
        ),
      ),
    ),
    element("p", { className: "muted" }, caption.join(" ")),
  );
}

/**
 * @param {HTMLElement} place
 * @param {import("./opinion.js").Review} review
 */
export function sayUnlucky(place, { unlucky }) {
  place.hidden = !unlucky;
  if (!unlucky) return;
  const { round, tile, before, after, risk } = unlucky;
  place.replaceChildren(
    element("b", {}, gettext("Unlucky:")),
    " ",
    gettext(
      // Translators: This follows "Unlucky:".
      "the %(tile)s that came after move %(move)s cut the chance from %(before)s to %(after)s. The risk was 1 in %(odds)s.",
      {
        tile,
        move: formatNumber(round + 1),
        before: chanceInWords(before),
        after: percent(after),
        odds: Math.round(1 / risk),
      },
    ),
  );
}
