// The engine's ranking at a decision, with its reasons, and its summary of a game.

import { link } from "./address.js";
import { classes, html } from "./dom.js";
import { handName, patternName, playerName, verbName } from "./names.js";
import { words } from "./settings.js";
import { tileRow } from "./tiles.js";

/** @typedef {import("./replay.js").Scene} Scene */
/** @typedef {import("./dom.js").Child} Child */

const LARGEST_LISTED = 5;

let showsAllChoices = false;

/** @type {(choice: Choice) => Child[]} */
const describeChoice = ({ verb, tiles, then }) => [
  verbName(verb, "mcr"), tiles !== "" && tileRow(tiles), then && words.then, then && tileRow(then),
];

/**
 * @param {Scene} scene
 * @returns {HTMLElement | false}
 */
export function advicePanel({ listed, hand, decision, isHidden }) {
  if (!decision || isHidden(decision.seat)) return false;
  const { choices, played, verdict, seat } = decision;
  /** @type {(choice: Choice, rank: number) => HTMLElement} */
  const row = (choice, rank) => choiceRow(choice, rank, rank === played);
  const rows = choices.map(row);
  const rest = rows.filter((_, rank) => !choices[rank].reasons);
  /** @type {HTMLDetailsElement} */
  const all = html("details", { open: showsAllChoices, toggle: () => (showsAllChoices = all.open) },
    html("summary", { id: "all-choices", class: "quiet" }, words.allChoices(choices.length)), ...rest);
  return html(
    "section",
    { class: `card advice ${verdict}` },
    html("h2", {},
      html("span", {}, words.adviceFor(playerName(listed, hand.players[seat]))),
      html("span", { class: `badge ${verdict}` }, words.verdicts[verdict])),
    ...rows.filter((_, rank) => choices[rank].reasons),
    rest.length > 0 && all,
  );
}

/**
 * The best move and the one that was played show their reasons at once, and the others on request.
 * @param {Choice} choice
 * @param {number} rank
 * @param {boolean} wasPlayed
 * @returns {HTMLElement}
 */
function choiceRow(choice, rank, wasPlayed) {
  const { worth, distance, reasons } = choice;
  const line = [
    html("span", { class: "rank" }, String(rank + 1)),
    html("span", { class: "what" }, ...describeChoice(choice), wasPlayed && html("span", { class: "badge" }, words.played)),
    html("span", { class: "quiet" }, choice.verb === "falseWin" ? "" : words.distance(distance)),
    html("span", { class: "worth", title: words.worth, style: `--worth: ${worth}%` }, `${worth}%`),
  ];
  const kind = classes({ choice: true, "was-played": wasPlayed });
  if (!reasons) return html("div", { class: kind }, html("div", { class: "line" }, ...line));
  const useful = reasons.useful.map(([tile, unseen]) => html("span", {}, tileRow(tile), html("small", {}, String(unseen))));
  return html(
    "details",
    { class: kind, open: rank === 0 || wasPlayed },
    html("summary", { id: `choice-${rank}`, class: "line" }, ...line),
    ...reasons.aims.map(describeAim),
    useful.length > 0 && html("div", { class: "useful" }, html("p", { class: "quiet" }, words.useful), ...useful),
  );
}

/** @type {(aim: Aim) => HTMLElement} */
const describeAim = ({ patterns, total, held, missing, needsSelfDraw, share }) =>
  html(
    "div",
    { class: "aim" },
    html("p", {},
      html("b", {}, words.fan(total)),
      html("span", {}, patterns.map(patternName).join(" · "), needsSelfDraw && ` (${words.needsSelfDraw})`),
      html("span", { class: "quiet", title: words.aimShare }, `${share}%`)),
    html("p", {}, tileRow(held), missing !== "" && html("span", { class: "quiet" }, words.lacks), missing !== "" && tileRow(missing)),
  );

/** @type {(advice: NonNullable<Player["advice"]>) => string} */
export const agreement = ({ decisions, agreed }) => words.agreement(Math.round((100 * agreed) / Math.max(decisions, 1)));

/**
 * @param {ListedGame} listed
 * @param {Game} game
 * @param {number} player
 * @returns {HTMLElement | undefined}
 */
export function adviceSummary(listed, game, player) {
  const { advice } = listed.players[player];
  const large = game.hands.flatMap((hand, place) =>
    hand.decisions.flatMap(({ seat, verdict, step, choices, played }) =>
      verdict === "large" && played !== null && hand.players[seat] === player
        ? [{ hand, place, step, best: choices[0], played: choices[played] }]
        : []));
  large.sort((a, b) => a.played.worth - b.played.worth);
  const rows = large.slice(0, LARGEST_LISTED).map(({ hand, place, step, best, played }) =>
    html("li", {},
      html("a", { href: link({ hand: place + 1, move: step, player: player + 1 }) }, `${handName(hand)} · ${words.atMove(step)}`),
      html("span", { class: "what" }, html("span", { class: "quiet" }, words.played), ...describeChoice({ ...played, then: undefined })),
      html("span", { class: "what" }, html("span", { class: "quiet" }, words.best), ...describeChoice(best)),
      html("span", { class: "worth", title: words.worth, style: `--worth: ${played.worth}%` }, `${played.worth}%`)));
  return advice && html(
    "section",
    { class: "card summary" },
    html("h2", {}, html("span", {}, words.adviceFor(playerName(listed, player))), html("span", { class: "value" }, agreement(advice))),
    html("p", {}, words.summary(advice.decisions, advice.agreed, advice.large)),
    rows.length > 0 && html("ul", { "aria-label": words.largest }, ...rows),
  );
}
