// The replay page: one request brings every move, and the panels hang on the playback.
import { showBestMove } from "../analysis/hint.js";
import { adviserOf } from "../analysis/replay-advice.js";
import { byId, element, formatNumber, pageData } from "../arcade/dom.js";
import { gettext, locale, ngettext } from "../arcade/language.js";
import { listen } from "../arcade/visit.js";
import { followAddress } from "../duels/replay-address.js";
import { levelName } from "../duels/names.js";
import { Charts } from "./charts.js";
import { Coach } from "./coach.js";
import { Lab } from "./lab.js";
import { drawOdds } from "./odds.js";
import { awaitOpinion } from "./opinion.js";
import { Playback } from "./playback.js";
import { wireExport, wireSharing, wireVerify } from "./record.js";
import { explain, read, say } from "./requests.js";
import { showStats } from "./stats.js";

const page = pageData("page");

read(`${page.api}/replay`).then(start, (error) => say(byId("problem"), explain(error)));

function start(data) {
  // An older heat's journal has the engine beside its player, which no page shows.
  for (const bySeat of [data.summary.seats, data.timeline.moves, data.timeline.move_ms]) bySeat.length = page.names.length;
  const playback = new Playback(data, page.names);
  const charts = new Charts(byId("charts-panel"), playback, data, page.names);
  const lab = new Lab(byId("lab-panel"), playback, data, page);
  const stats = () =>
    data.summary.outline
      ? byId("stats-panel").replaceChildren(element("p", { className: "card empty" }, gettext("A game this long has its stats a moment after it ends.")))
      : showStats(byId("stats-panel"), data, page.names, playback.turn);
  const coach = new Coach(playback, page, (mistakes) => {
    charts.mark(mistakes);
    markScrubber(mistakes, playback.length);
  });
  showTerms(data.summary);
  if (playback.length > (page.lastRound ?? Infinity)) byId("terms").append(" · ", gettext("It ended at move %(move)s. The rival had already played on to move %(last)s.", { move: formatNumber(page.lastRound), last: formatNumber(playback.length) }));
  wireVerify(page.api);
  wireExport(page.api, data.summary.duel);
  wireSharing(page.duel, playback);
  let curves = null;
  for (const seat of page.names.keys()) showBestMove(playback, seat, adviserOf(page.api, data.summary, seat, () => curves));
  followAddress(playback, page.lastRound ?? playback.length);
  if (!data.summary.jev) for (const link of document.querySelectorAll("[href='#lab']")) (link.closest("p") ?? link).remove();
  wireTabs({ charts: () => charts.open(), lab: () => lab.open(), stats });

  const own = page.duel && page.seat !== null ? page.duel.you : null;
  const isDone = own && (own.left || own.status !== "playing");
  if (!data.summary.ended && !isDone) return coach.say(gettext("The coach waits for the end"), page.names.length > 1 ? gettext("It speaks once the duel is over, and to a player once their own board is done.") : "");
  const awaited = awaitOpinion(page.api, (error) => coach.say(gettext("The coach cannot be reached"), explain(error)));
  curves = awaited.then((opinion) => opinion?.odds?.curves);
  awaited.then(async (opinion) => {
    if (!opinion) return;
    coach.show(opinion.seats);
    const onMark = (seat, round) => {
      playback.jumpTo(round);
      coach.show(opinion.seats, seat);
      byId("tabs").querySelector("[href='#coach']").click();
    };
    byId("odds").hidden = !opinion.odds;
    if (opinion.odds) drawOdds(byId("odds"), opinion, { ...page, onMark });
    if (data.summary.jev) data.summary.jev.engine_agreement = opinion.jev_agreement;
    if (data.summary.outline) data.summary = (await read(`${page.api}/replay`).catch(() => data)).summary;
    if (!byId("stats-panel").hidden) stats();
  });
}

function showTerms({ format, opponent, level, goal, guided, move_cap: cap, started_at: startedAt }) {
  const day = new Date(startedAt).toLocaleDateString(locale, { dateStyle: "medium" });
  if (format === "endless") return byId("terms").replaceChildren([gettext("Counted game"), day].join(" · "));
  const values = { level: levelName(level), goal };
  const anyone = level ? gettext("Play anyone: engine, level %(level)s", values) : gettext("Play anyone");
  const heat = page.duel ? (page.duel.daily ? gettext("Daily") : gettext("Game night")) : gettext("One board");
  const against = page.names.length === 1 ? heat : { friend: gettext("Friend duel"), engine: gettext("Engine, level %(level)s", values), jev: gettext("Jev, level %(level)s", values), anyone }[opponent];
  const race = guided ? gettext("Race to %(goal)s, guided", values) : gettext("Race to %(goal)s", values);
  byId("terms").textContent = [against, goal ? race : ngettext("At most %(count)s move", "At most %(count)s moves", cap), day].join(" · ");
}

function markScrubber(mistakes, length) {
  const marks = mistakes.map(({ round }) => {
    const mark = element("i");
    mark.style.left = `${(100 * round) / length}%`;
    return mark;
  });
  byId("marks").replaceChildren(...marks);
}

function wireTabs(onOpen) {
  const tabs = [...byId("tabs").children];
  const open = () => {
    const chosen = tabs.find((tab) => tab.hash === location.hash) ?? tabs[0];
    for (const tab of tabs) {
      tab.ariaCurrent = tab === chosen ? "true" : null;
      byId(`${tab.hash.slice(1)}-panel`).hidden = tab !== chosen;
    }
    onOpen[chosen.hash.slice(1)]?.();
  };
  for (const tab of tabs) {
    tab.onclick = (event) => {
      event.preventDefault(); // Back should leave the page, not walk through its tabs.
      history.replaceState(history.state, "", tab.hash);
      open();
    };
  }
  listen(window, "hashchange", open);
  byId("panels").hidden = false;
  open();
  // Where the panels lie below the boards, a link to one of them should land on it.
  const liesBelow = byId("tabs").getBoundingClientRect().top > innerHeight / 2;
  if (location.hash && liesBelow) byId("tabs").scrollIntoView();
}
