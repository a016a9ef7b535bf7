// What a player hears and feels, and the burst that greets a summit. The sounds are made here.
import { element } from "../../arcade/dom.js";
import { isOn } from "../../arcade/settings.js";
import { reducedMotion } from "../board.js";

const VOLUME = 0.05;
const NOTE_SECONDS = 0.11;
const PENTATONIC = [0, 2, 4, 7, 9];
const FIRST_CELEBRATED = 2048;
const SPARKS = 36;
const SPARK_COLOURS = ["#fff27d", "#ffa826", "#f85c7f", "#e551ba", "#709cf2"];

/**
 * @typedef {object} Cue
 * @property {number[]} notes Semitones above middle C.
 * @property {number[]} buzz Milliseconds on and off.
 */

/** @type {Record<"slide" | "low" | "summit" | "end", Cue>} */
const CUES = {
  slide: { notes: [-12], buzz: [] },
  low: { notes: [21, 21], buzz: [40, 70, 40] },
  summit: { notes: [12, 16, 19, 24, 28], buzz: [30, 50, 30, 50, 120] },
  end: { notes: [7, 3, 0], buzz: [90] },
};

/** @type {AudioContext | undefined} */
let audio;

/** @param {Cue} cue */
function play({ notes, buzz }) {
  if (navigator.userActivation?.hasBeenActive === false) return; // The browser would refuse.
  if (buzz.length && isOn("vibration")) navigator.vibrate?.(buzz);
  if (!isOn("sound")) return;
  audio ??= new AudioContext();
  audio.resume();
  for (const [index, note] of notes.entries()) {
    const at = audio.currentTime + index * NOTE_SECONDS;
    const tone = new OscillatorNode(audio, { frequency: 261.63 * 2 ** (note / 12) });
    const fade = new GainNode(audio, { gain: 0 });
    fade.gain.setTargetAtTime(VOLUME, at, 0.003).setTargetAtTime(0, at + 0.015, 0.04);
    tone.connect(fade).connect(audio.destination);
    tone.start(at);
    tone.stop(at + 0.3);
  }
}

/** @param {keyof typeof CUES} name */
export const cue = (name) => play(CUES[name]);

/**
 * A greater merge sounds higher.
 * @param {number} gain The points that a slide scored.
 */
export function cueSlide(gain) {
  if (!gain) return cue("slide");
  const step = Math.floor(Math.log2(gain)) - 2;
  const note = 12 * Math.floor(step / PENTATONIC.length) + PENTATONIC[step % PENTATONIC.length];
  play({ notes: [note], buzz: gain >= 32 ? [12] : [] });
}

/**
 * Whether a move of an ordinary game made a new largest tile that is worth a celebration.
 * @type {(before: number[], after: number[]) => boolean}
 */
export const isFeat = (before, after) =>
  Math.max(...after) > Math.max(...before, FIRST_CELEBRATED - 1);

/** @param {HTMLElement} frame Of the board that has made the tile. */
export function celebrate(frame) {
  cue("summit");
  if (reducedMotion.matches) return;
  for (let index = 0; index < SPARKS; index++) {
    const spark = frame.appendChild(element("i", { className: "spark" }));
    spark.style.background = SPARK_COLOURS[index % SPARK_COLOURS.length];
    const angle = (2 * Math.PI * index) / SPARKS;
    const reach = frame.clientWidth * (0.2 + 0.28 * Math.random());
    const translate = ["0 0", `${reach * Math.cos(angle)}px ${reach * Math.sin(angle)}px`];
    const flight = { translate, rotate: ["0deg", `${index * 40}deg`], opacity: [1, 1, 1, 0] };
    spark.animate(flight, { duration: 1300, easing: "ease-out" }).onfinish = () => spark.remove();
  }
}
