// What stands beside the table: the move, the result and the violations.

import { index } from "./archive.js";
import { classes, html } from "./dom.js";
import { codeMeaning, patternName, playerName, signed, unsigned, valueName, verbName, winName } from "./names.js";
import { words } from "./settings.js";
import { tileRow } from "./tiles.js";

/** @typedef {import("./replay.js").Scene} Scene */
/** @typedef {import("./dom.js").Child} Child */

const MOVES_LISTED = 12;

/**
 * A player's name, with the colour that they have on the table and in the plot.
 * @type {(listed: ListedGame, player: number) => HTMLElement}
 */
export const playerChip = (listed, player) =>
  html("span", { class: `chip player-${player % 4}` }, html("bdi", {}, playerName(listed, player)));

/** @type {(points: number) => HTMLElement} */
export const gainCell = (points) =>
  html("td", { class: classes({ number: true, gain: points > 0, loss: points < 0 }) }, points === 0 ? "" : signed(points));

/** @type {(code: string) => HTMLElement} */
export const codeBadge = (code) => html("span", { class: `badge ${index.codes[code].severity}`, title: codeMeaning(code) }, code);

/**
 * @param {Scene} scene
 * @returns {Child[]}
 */
export function describeMove({ listed, hand, move, isEnd, isHidden }) {
  if (!move) return [isEnd ? words.ended : words.dealt];
  const [seat, verb, tiles] = move;
  const isPrivate = verb === "draw" || (verb === "closedKan" && listed.rules === "mcr");
  const showsTiles = tiles !== "" && !(isPrivate && isHidden(seat));
  return [playerChip(listed, hand.players[seat]), html("span", {}, verbName(verb, listed.rules)), showsTiles && tileRow(tiles)];
}

/**
 * The moves before this one, the latest first, each a way back to it. Draws are left out.
 * @param {Scene} scene
 * @param {(step: number) => void} goTo
 * @returns {HTMLElement | false}
 */
export function moveList(scene, goTo) {
  const earlier = [...scene.hand.moves.entries()].filter(([place, move]) => place + 1 < scene.step && move[1] !== "draw");
  const rows = earlier.slice(-MOVES_LISTED).reverse().map(([place, move]) =>
    html("li", {}, html("button", { class: "status", tabindex: -1, click: () => goTo(place + 1) },
      html("span", { class: "quiet" }, String(place + 1)), ...describeMove({ ...scene, move }))));
  return rows.length > 0 && html("section", { class: "card moves" }, html("h2", {}, words.latestMoves), html("ol", {}, ...rows));
}

/**
 * @param {Scene} scene
 * @returns {HTMLElement}
 */
export function resultPanel(scene) {
  const { listed, hand, table } = scene;
  const { outcome } = hand;
  if (!outcome) return html("section", { class: "card result" }, html("h2", {}, words.broken), html("p", {}, words.brokenHere));
  /** @type {(falseWin: [number, Value]) => HTMLElement} */
  const falseWin = ([seat, value]) =>
    html("p", { class: "quiet" },
      `${words.winsFalsely(playerName(listed, hand.players[seat]))}: ${valueName(value, listed.rules)}`,
      value.patterns.length > 0 && ` (${value.patterns.map(patternName).join(", ")})`);
  return html(
    "section",
    { class: "card result" },
    outcome.ending && html("h2", {}, words.endings[outcome.ending]),
    ...outcome.wins.flatMap((win) => describeWin(scene, win)),
    outcome.wins.length > 0 && table.indicators.length > 0 && html("p", { class: "indicators quiet" },
      words.dora, tileRow(table.indicators.join("")), outcome.ura !== "" && words.ura, outcome.ura !== "" && tileRow(outcome.ura)),
    ...outcome.falseWins.map(falseWin),
    paymentTable(scene, outcome),
  );
}

/**
 * @param {Scene} scene
 * @param {Win} win
 * @returns {Child[]}
 */
function describeWin({ listed, hand, table }, win) {
  const { hand: held, drawn, melds } = table.seats[win.winner];
  /** @type {(pattern: Pattern) => HTMLElement} */
  const row = (pattern) => html("li", {}, patternName(pattern), pattern.points > 0 && html("b", {}, String(pattern.points)));
  return [
    html("h2", {}, html("span", {}, winName(listed, hand, win)), html("span", { class: "value" }, valueName(win.value, listed.rules))),
    html("p", { class: "winning-hand" }, tileRow(held.join(""), { apart: win.tile || drawn, marks: "latest", melds })),
    html("ul", { class: "patterns" }, ...win.value.patterns.map(row)),
    win.liable !== win.winner && html("p", { class: "quiet" }, words.liable(playerName(listed, hand.players[win.liable]))),
  ];
}

/**
 * @param {Scene} scene
 * @param {Outcome} outcome
 * @returns {HTMLElement}
 */
function paymentTable({ listed, hand }, { payments, penalties, changes, scores }) {
  const deposits = changes.map((change, seat) => change - payments[seat] - penalties[seat]);
  const columns = [{ title: words.payment, points: payments }];
  if (penalties.some(Boolean)) columns.push({ title: words.penalty, points: penalties });
  if (deposits.some(Boolean)) columns.push({ title: words.deposit, points: deposits });
  const titles = [...columns.map(({ title }) => title), words.score].map((title) => html("th", { class: "number" }, title));
  const rows = hand.players.map((player, seat) =>
    html("tr", {},
      html("th", { scope: "row" }, playerChip(listed, player)),
      ...columns.map(({ points }) => gainCell(points[seat])),
      html("td", { class: "number" }, unsigned(scores[seat]))));
  return html("table", { class: "payments" }, html("thead", {}, html("tr", {}, html("th", {}, words.player), ...titles)), html("tbody", {}, ...rows));
}

/**
 * A violation in full, with its code's explanation.
 * @param {Note} note
 * @returns {HTMLElement}
 */
export function notePanel({ code, message, source }) {
  const { severity, consequence, remedy } = index.codes[code];
  /** @type {(text: string) => Child[]} The explanations put the names of fields between backticks. */
  const withCode = (text) => text.split("`").map((part, place) => (place % 2 === 1 ? html("code", {}, part) : part));
  return html(
    "section",
    { class: `card note ${severity}` },
    html("h2", {}, codeBadge(code), html("span", { class: "quiet" }, words.severities[severity])),
    html("p", {}, ...withCode(codeMeaning(code))),
    html("p", { class: "message", lang: "en" }, message),
    html("p", { class: "quiet" }, words.inConversion, ...withCode(remedy === "None." ? consequence : `${consequence} ${remedy}`)),
    html("p", { class: "quiet" }, html("code", {}, source)),
  );
}

/**
 * All of the hand's violations, each a way to its move.
 * @param {Scene} scene
 * @param {(step: number) => void} goTo
 * @returns {HTMLElement | false}
 */
export function noteList({ hand }, goTo) {
  /** @type {(note: Note, place: number) => HTMLElement} */
  const jump = ({ code, step }, place) =>
    html("button", { id: `note-${place}`, click: () => goTo(step) }, codeBadge(code), ` ${words.atMove(step)}`);
  return hand.notes.length > 0 &&
    html("section", { class: "card" }, html("h2", {}, words.violations), html("div", { class: "jumps" }, ...hand.notes.map(jump)));
}
