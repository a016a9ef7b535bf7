// Score, lead, room and time by round. Each chart shows the replay's round, and can set it.
import { element, formatNumber } from "../arcade/dom.js";
import { gettext, locale } from "../arcade/language.js";
import { listen, onLeaving } from "../arcade/visit.js";
import uPlot from "../vendor/uplot.js";
import { box, count, duration, note, span } from "./parts.js";

const HEIGHT = 150;
const WHOLE_STEPS = [1, 2, 4, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000, 20_000, 50_000, 100_000, 200_000, 500_000, 1_000_000, 2_000_000];
const ROUND_TIMES = [1, 10, 100, 1000, 10_000, 60_000, 600_000, 3_600_000, 36_000_000];
const timeTicks = (plot, axis, least, most) => ROUND_TIMES.filter((ms) => least <= ms && ms <= most);
const short = new Intl.NumberFormat(locale, { notation: "compact", maximumFractionDigits: 1 }).format;

export class Charts {
  #charts = [];
  #mistakes = [];

  constructor(panel, playback, data, names) {
    Object.assign(this, { panel, playback, data, names });
    this.rounds = [...Array(playback.length + 1).keys()];
    playback.addEventListener("change", () => this.#follow());
    listen(document, "themechange", () => this.#redraw());
  }

  open() {
    if (!this.panel.querySelector(".chart, .empty")) this.#build();
    this.#follow();
  }

  /** The coach's own list, so that the two cannot disagree. */
  mark(mistakes) {
    this.#mistakes = mistakes;
    if (this.legend) this.legend.hidden = !mistakes.length;
    this.#redraw();
  }

  #build() {
    if (!this.playback.length) return this.panel.append(element("p", { className: "card empty" }, gettext("No move has been made.")));
    const { playback, names, rounds } = this;
    const bySeat = (measure) =>
      names.map((label, seat) => ({
        label,
        colour: `--seat-${seat}`,
        values: rounds.map((round) => measure(seat, round)),
      }));
    const score = (seat, round) => playback.at(seat, round).score;
    const room = (seat, round) => playback.positions[seat][round]?.cells.filter((tile) => !tile).length ?? null;
    const lead = () => rounds.map((round) => score(0, round) - score(1, round));
    const leader = (gap) => (gap ? `+${formatNumber(Math.abs(gap))} ${names[gap > 0 ? 0 : 1]}` : gettext("Tied"));

    this.legend = element("p", { className: "muted small", hidden: !this.#mistakes.length }, span("mark-key"), " ", gettext("Marks a move that the coach flags."));
    this.#add(gettext("Score"), gettext("Score, move by move"), bySeat(score), { onCurve: true, width: 2 }).append(this.legend);
    if (names.length > 1) this.#add(gettext("Lead in points"), gettext("Lead, move by move"), [{ colour: "--muted", values: lead() }], { format: leader, isLead: true, onCurve: true });
    this.#add(gettext("Empty cells"), gettext("Empty cells, move by move"), bySeat(room), { range: [0, 16], width: 1 });
    const times = this.#times();
    if (times.length) {
      const footnote = [
        gettext("A player's time runs from move to move, on the server's clock."),
        this.data.summary.jev ? gettext("Jev's is how long its requests took.") : "",
        this.data.timings.length ? gettext("The times from your browser are as it reported them, and nothing checks them.") : "",
      ].join(" ");
      this.#add(gettext("Time for a move"), gettext("The time that each move took"), times, { format: duration, isLog: true, width: 1 }).append(note(footnote));
    }
  }

  #times() {
    const { timeline, timings } = this.data;
    const reported = (field) => timings.reduce((list, timing) => Object.assign(list, { [timing.round]: timing[field] }), []);
    return [
      ...timeline.move_ms.map((list, seat) => [this.names[seat], `--seat-${seat}`, list]),
      [gettext("Jev's time to answer"), "--seat-1", timeline.latency_ms],
      [gettext("Thinking (your browser)"), "--muted", reported("think_ms")],
      [gettext("Reply (your browser)"), "--mistake", reported("reply_ms")],
    ]
      .map(([label, colour, list]) => ({ label, colour, values: this.rounds.map((round) => list[round - 1] ?? null) }))
      .filter(({ values }) => values.some((value) => value !== null));
  }

  #add(title, ariaLabel, lines, { format = count, range, width = 1.5, isLead, isLog, onCurve }) {
    const readouts = lines.map(() => element("b"));
    const keys = lines.map(({ label, colour }, index) => {
      const key = span(label ? "key" : "", element("bdi", {}, label ?? ""), readouts[index]);
      key.style.setProperty("--seat", `var(${colour})`);
      return key;
    });
    const holder = box("plot");
    Object.assign(holder, { role: "img", ariaLabel });
    const card = box("card chart", box("row spread", element("h2", {}, title), box("keys-row small", ...keys)), holder);
    this.panel.append(card);

    const paint = (name) => () => this.#colour(name);
    const axis = { stroke: paint("--muted"), font: "11px Inter Variable, sans-serif", ticks: { show: false }, gap: 4 };
    const plot = new uPlot(
      {
        width: holder.clientWidth,
        height: HEIGHT,
        padding: [10, 14, 0, 0],
        legend: { show: false },
        cursor: { show: false },
        scales: { x: { time: false }, y: { range, distr: isLog ? 3 : 1 } },
        axes: [
          { ...axis, size: 22, grid: { show: false }, incrs: [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000, 20_000, 50_000], values: (_, ticks) => ticks.map((round) => (round < 10_000 ? formatNumber(round) : short(round))) },
          {
            ...axis,
            size: 46,
            space: 28,
            grid: { stroke: paint("--sunken"), width: 1 },
            ...(isLog ? { splits: timeTicks, filter: (_, ticks) => ticks } : { incrs: WHOLE_STEPS }),
            values: (_, ticks) => ticks.map(isLog ? duration : short),
          },
        ],
        series: [{}, ...lines.map(({ colour }) => ({ width, stroke: paint(colour), points: { show: false }, ...(isLead && this.#leadFill()) }))],
        hooks: { draw: [(drawn) => onCurve && this.#drawMistakes(drawn, isLead)] },
      },
      // A logarithmic scale has no zero.
      [this.rounds, ...lines.map(({ values }) => (isLog ? values.map((ms) => ms === null ? null : Math.max(ms, 1)) : values))],
      holder,
    );
    const needle = box("needle");
    plot.over.append(needle);
    this.#seekOnDrag(plot);
    const observer = new ResizeObserver(() => holder.clientWidth && plot.setSize({ width: holder.clientWidth, height: HEIGHT }));
    observer.observe(holder);
    onLeaving(() => {
      observer.disconnect();
      plot.destroy();
    });
    this.#charts.push({ plot, needle, lines, readouts, format });
    return card;
  }

  #seekOnDrag(plot) {
    const seek = ({ offsetX }) => this.playback.jumpTo(Math.round(plot.posToVal(offsetX, "x")));
    let start = null;
    plot.over.onpointerdown = (event) => plot.over.setPointerCapture((start = event).pointerId);
    plot.over.onlostpointercapture = () => (start = null);
    plot.over.onpointerup = (event) => start && seek(event);
    plot.over.onpointermove = (event) => {
      // A finger that goes up or down is scrolling the page.
      if (start && Math.abs(event.clientX - start.clientX) > Math.abs(event.clientY - start.clientY)) seek(event);
    };
  }

  /** Above zero in the first seat's colour, and below it in the second's. */
  #leadFill() {
    const split = (alpha) => (plot) => {
      const zero = plot.valToPos(0, "y", true) || 0;
      const gradient = plot.ctx.createLinearGradient(0, zero - 1, 0, zero + 1);
      [0, 1].forEach((seat) => gradient.addColorStop(seat, this.#colour(`--seat-${seat}`) + alpha));
      return gradient;
    };
    return { stroke: split("ff"), fill: split("40") };
  }

  #drawMistakes(plot, isLead) {
    const { ctx } = plot;
    ctx.save();
    Object.assign(ctx, { fillStyle: this.#colour("--mistake"), strokeStyle: this.#colour("--surface"), lineWidth: 1.5 * devicePixelRatio });
    for (const { seat, round } of this.#mistakes) {
      const value = plot.data[isLead ? 1 : seat + 1][round];
      ctx.beginPath();
      ctx.arc(plot.valToPos(round, "x", true), plot.valToPos(value, "y", true), 5 * devicePixelRatio, 0, 2 * Math.PI);
      ctx.fill();
      ctx.stroke();
    }
    ctx.restore();
  }

  #follow() {
    if (this.panel.hidden) return;
    const { round, length } = this.playback;
    for (const { needle, lines, readouts, format } of this.#charts) {
      needle.style.left = `${(100 * round) / length}%`;
      lines.forEach(({ values }, index) => (readouts[index].textContent = values[round] === null ? "–" : format(values[round])));
    }
  }

  #redraw() {
    for (const { plot } of this.#charts) plot.redraw(false, true);
  }

  #colour(name) {
    return getComputedStyle(this.panel).getPropertyValue(name).trim();
  }
}
