// The ways to move through a hand: buttons, keys, the wheel and touch. Each only names a command.

import { html, svg } from "./dom.js";
import { words } from "./settings.js";

/** @typedef {keyof typeof words.commands} Command */
/** @typedef {Record<Command, () => void>} Commands */

/**
 * For each command, its key as the browser names it and as the reader does.
 * @type {Record<Command, [key: string, shown: string]>}
 */
const KEYS = {
  forward: ["ArrowRight", "→"], back: ["ArrowLeft", "←"], nextTurn: ["ArrowDown", "↓"], previousTurn: ["ArrowUp", "↑"],
  start: ["Home", "Home"], end: ["End", "End"], nextHand: ["]", "]"], previousHand: ["[", "["], play: [" ", "Space"],
  nextDisagreement: ["d", "D"], previousDisagreement: ["D", "Shift D"], nextViolation: ["v", "V"],
  turnTable: ["s", "S"], hide: ["h", "H"], leave: ["Escape", "Esc"],
};
const COMMANDS = /** @type {Command[]} */ (Object.keys(KEYS));

/**
 * The buttons under the table, with their pictures on a square of 24.
 * @type {[Command, string][]}
 */
const BUTTONS = [
  ["previousHand", "M6 5v14M19 5l-9 7 9 7z"],
  ["previousTurn", "M12 6l-6 6 6 6M19 6l-6 6 6 6"],
  ["back", "M15 5l-7 7 7 7"],
  ["play", "M8 5l11 7-11 7z"],
  ["forward", "M9 5l7 7-7 7"],
  ["nextTurn", "M12 6l6 6-6 6M5 6l6 6-6 6"],
  ["nextHand", "M18 5v14M5 5l9 7-9 7z"],
];
const PAUSE = "M8 5v14M16 5v14";

const WHEEL_PIXELS_A_STEP = 50;
const SWIPE_PIXELS_A_STEP = 24;

/**
 * @param {Commands} commands
 * @returns {HTMLElement}
 */
export function buttonRow(commands) {
  const buttons = BUTTONS.map(([command, picture]) => {
    const name = words.commands[command];
    return html("button", { id: command, title: `${name} (${KEYS[command][1]})`, "aria-label": name, click: commands[command] },
      svg("svg", { viewBox: "0 0 24 24" }, svg("path", { d: picture }), command === "play" && svg("path", { d: PAUSE })));
  });
  return html("div", { class: "buttons" }, ...buttons);
}

/** @returns {HTMLElement} */
export function keyHelp() {
  const rows = COMMANDS.flatMap((command) => [html("dt", {}, html("kbd", {}, KEYS[command][1])), html("dd", {}, words.commands[command])]);
  return html("details", { class: "keys" },
    html("summary", { id: "keys" }, words.keys), html("dl", {}, ...rows), html("p", { class: "quiet" }, words.gestures));
}

/**
 * @param {KeyboardEvent} event
 * @param {Commands} commands
 */
export function obeyKey(event, commands) {
  // Caps Lock is not Shift.
  const key = event.key.length > 1 ? event.key : event.shiftKey ? event.key.toUpperCase() : event.key.toLowerCase();
  const command = COMMANDS.find((name) => KEYS[name][0] === key);
  const owners = key === " " ? "button, summary, select, [type=checkbox]" : /^(Arrow(Up|Down)|Home|End)$/.test(key) && "select";
  if (!command || (owners && event.target instanceof Element && event.target.matches(owners))) return;
  event.preventDefault();
  commands[command]();
}

/**
 * @param {HTMLElement} felt The element round the table, which outlasts each drawing.
 * @param {(steps: number) => void} stepBy
 * @param {(player: number) => void} seatAtBottom
 */
export function obeyGestures(felt, stepBy, seatAtBottom) {
  let rolled = 0;
  felt.addEventListener("wheel", (event) => {
    if (event.ctrlKey) return;
    event.preventDefault();
    // A notch of a wheel is one step, whatever it measures. A touchpad sends many small amounts.
    rolled += event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : event.deltaY * WHEEL_PIXELS_A_STEP;
    if (Math.abs(rolled) < WHEEL_PIXELS_A_STEP) return;
    stepBy(Math.sign(rolled));
    rolled = 0;
  }, { passive: false });

  /** @type {{ x: number, hasSwiped: boolean, player: string | null | undefined } | undefined} */
  let press;
  felt.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || !event.isPrimary) return;
    const name = event.target instanceof Element ? event.target.closest("[data-player]") : null;
    press = { x: event.clientX, hasSwiped: false, player: name?.getAttribute("data-player") };
    felt.setPointerCapture(event.pointerId);
  });
  felt.addEventListener("pointermove", (event) => {
    const steps = press && event.isPrimary ? Math.trunc((event.clientX - press.x) / SWIPE_PIXELS_A_STEP) : 0;
    if (!press || steps === 0) return;
    press = { ...press, x: press.x + steps * SWIPE_PIXELS_A_STEP, hasSwiped: true };
    stepBy(steps);
  });
  felt.addEventListener("pointerup", (event) => {
    const { left, width } = felt.getBoundingClientRect();
    if (press?.hasSwiped === false && press.player) seatAtBottom(Number(press.player));
    else if (press?.hasSwiped === false) stepBy(event.clientX < left + width / 2 ? -1 : 1);
    press = undefined;
  });
  felt.addEventListener("pointercancel", () => (press = undefined));
}
