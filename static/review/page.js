// The replay page: one request brings every move, and the panels hang on the playback.
import { Refusal } from "../arcade/api.js";
import { byId, element, formatNumber, pageData } from "../arcade/dom.js";
import { Charts } from "./charts.js";
import { Coach } from "./coach.js";
import { Lab } from "./lab.js";
import { Playback } from "./playback.js";
import { wireExport, wireSharing, wireVerify } from "./record.js";
import { explain, read, say } from "./requests.js";
import { showStats } from "./stats.js";

const LONGEST_POLL_MS = 10_000;
const page = pageData("page");

read(`${page.api}/replay`).then(start, (error) => say(byId("problem"), explain(error)));

function start(data) {
  const playback = new Playback(data, page.names);
  const charts = new Charts(byId("charts-panel"), playback, data, page.names);
  const lab = new Lab(byId("lab-panel"), playback, data, page);
  const stats = () => showStats(byId("stats-panel"), data, page.names);
  const coach = new Coach(playback, page, (mistakes) => {
    charts.mark(mistakes);
    markScrubber(mistakes, playback.length);
  });
  showResult(data.summary);
  const inHand = playback.length - (page.lastRound ?? Infinity);
  if (inHand > 0) byId("terms").append(` · It ended at move ${formatNumber(page.lastRound)}, when the machine had ${inHand} more in hand`);
  wireVerify(page.api);
  wireExport(page.api, data.summary.duel);
  wireSharing(page.duel, playback);
  followAddress(playback);
  wireTabs({ charts: () => charts.open(), lab: () => lab.open(), stats });

  if (!data.summary.ended) return coach.say("The coach waits for the end", "It judges moves only once the duel is over.");
  awaitOpinion((error) => coach.say("The coach cannot be reached", explain(error))).then((opinion) => {
    if (!opinion) return;
    coach.show(opinion.seats);
    if (data.summary.jev) data.summary.jev.engine_agreement = opinion.jev_agreement;
    if (!byId("stats-panel").hidden) stats();
  });
}

async function awaitOpinion(onError) {
  for (let wait = 500; ; wait = Math.min(1.4 * wait, LONGEST_POLL_MS)) {
    try {
      const opinion = await read(`${page.api}/coach`);
      if (opinion.ready) return opinion;
    } catch (error) {
      onError(error);
      if (error instanceof Refusal && error.status < 429) return null;
    }
    await new Promise((resolve) => setTimeout(resolve, wait));
  }
}

function showResult({ ended, status, winner, scores, opponent, level, move_cap: cap, started_at: startedAt }) {
  const name = (seat) => element("bdi", {}, page.names[seat]);
  const how = { resigned: " by resignation", expired: " on time", finished: ` by ${formatNumber(Math.abs(scores[0] - scores[1]))}` };
  if (ended && winner !== null) byId("result").replaceChildren(winner === page.seat ? "You" : name(winner), ` won${how[status]}`);
  else if (ended) byId("result").textContent = status === "finished" ? "A draw" : "No result";
  const day = new Date(startedAt).toLocaleDateString("en-GB", { dateStyle: "medium" });
  const against = { friend: "Friend duel", engine: `Engine, level ${level}`, jev: `Jev, level ${level}` }[opponent];
  byId("terms").textContent = `${against} · ${formatNumber(cap)}-move cap · ${day}`;
}

function markScrubber(mistakes, length) {
  const marks = mistakes.map(({ round }) => {
    const mark = element("i");
    mark.style.left = `${(100 * round) / length}%`;
    return mark;
  });
  byId("marks").replaceChildren(...marks);
}

/** Start at the address's round, and keep the address a link to the round on show. */
function followAddress(playback) {
  const asked = Number.parseInt(new URLSearchParams(location.search).get("round"), 10);
  playback.jumpTo(Number.isNaN(asked) ? (page.lastRound ?? playback.length) : asked);
  let timer = null;
  playback.addEventListener("change", () => {
    clearTimeout(timer); // Safari allows only so many changes of address.
    timer = setTimeout(() => history.replaceState(null, "", `?round=${playback.round}${location.hash}`), 350);
  });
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
      history.replaceState(null, "", tab.hash);
      open();
    };
  }
  addEventListener("hashchange", open);
  byId("panels").hidden = false;
  open();
  // Where the panels lie below the boards, a link to one of them should land on it.
  const liesBelow = byId("tabs").getBoundingClientRect().top > innerHeight / 2;
  if (location.hash && liesBelow) byId("tabs").scrollIntoView();
}
