// The view of one game: its standings, the plot, and each hand's result.

import { address, link } from "./address.js";
import { adviceSummary } from "./advice.js";
import { classes, html } from "./dom.js";
import { gameName, handName, patternName, unsigned, valueName, winName } from "./names.js";
import { codeBadge, gainCell, notePanel, playerChip } from "./panels.js";
import { drawPlot } from "./plot.js";
import { handFits, termsOf } from "./search.js";
import { words } from "./settings.js";

/** @type {(listed: ListedGame) => string} */
export const gameFacts = ({ date, rules, room, hands, title, name }) =>
  [date, words.rules[rules], room, words.hands(hands), title && name].filter(Boolean).join(" · ");

/** @type {(listed: ListedGame) => number[]} The players' places in the game's list, the winner's first. */
export const byRank = ({ players }) => [...players.keys()].sort((a, b) => (players[a].rank ?? 0) - (players[b].rank ?? 0));

/**
 * @param {ListedGame} listed
 * @param {Game} game
 * @returns {HTMLElement}
 */
export function gameView(listed, game) {
  return html(
    "main",
    { class: "game-view" },
    html("h1", {}, gameName(listed)),
    html("p", { class: "quiet" }, gameFacts(listed)),
    html("div", { class: "overview" },
      html("section", { class: "card" }, html("h2", {}, words.standings), standings(listed, game)),
      html("section", { class: "card" }, html("h2", {}, words.scores), drawPlot(listed, game, Math.min(innerWidth - 50, 580)))),
    ...listed.players.map((_, player) => adviceSummary(listed, game, player)),
    html("section", { class: "card" }, handTable(listed, game)),
    ...game.notes.map(notePanel),
  );
}

/**
 * @param {ListedGame} listed
 * @param {Game} game
 * @returns {HTMLElement}
 */
function standings(listed, game) {
  const rows = byRank(listed).map((player) => {
    const { rank, score } = listed.players[player];
    /** @type {(isCounted: (win: Win, seat: number) => boolean) => number} */
    const count = (isCounted) =>
      game.hands.filter(({ outcome, players }) => outcome?.wins.some((win) => isCounted(win, players.indexOf(player)))).length;
    const record = words.record(count((win, seat) => win.winner === seat), count((win, seat) => win.from === seat && win.winner !== seat));
    return html("tr", {},
      html("td", { class: "rank" }, unsigned(rank)),
      html("th", { scope: "row" }, playerChip(listed, player), html("div", { class: "quiet" }, record)),
      html("td", { class: "number" }, unsigned(score)));
  });
  return html("table", { class: "standings" }, html("tbody", {}, ...rows));
}

/**
 * @param {ListedGame} listed
 * @param {Game} game
 * @returns {HTMLElement}
 */
function handTable(listed, game) {
  const terms = termsOf(address.search ?? "");
  const players = [...listed.players.keys()];
  const rows = game.hands.map((hand, place) => {
    const codes = hand.notes.filter(({ code }, first) => hand.notes.findIndex((note) => note.code === code) === first);
    return html(
      "tr",
      { class: classes({ found: handFits(hand, terms) }) },
      html("th", { scope: "row" }, html("a", { id: `hand-${place + 1}`, href: link({ hand: place + 1, move: 0 }) }, handName(hand))),
      html("td", { class: "outcome" },
        ...describeOutcome(listed, hand),
        ...codes.map(({ code, step }) => html("a", { class: "to-note", href: link({ hand: place + 1, move: step }) }, codeBadge(code)))),
      ...players.map((player) => gainCell(hand.outcome?.changes[hand.players.indexOf(player)] ?? 0)),
    );
  });
  const names = players.map((player) => html("th", { class: "number" }, playerChip(listed, player)));
  const head = html("tr", {}, html("th", {}, words.hand), html("th", {}, words.result), ...names);
  return html("table", { class: "hands", style: `--players: ${players.length}` }, html("thead", {}, head), html("tbody", {}, ...rows));
}

/**
 * @param {ListedGame} listed
 * @param {Hand} hand
 * @returns {HTMLElement[]}
 */
function describeOutcome(listed, hand) {
  const { outcome } = hand;
  if (!outcome) return [html("div", {}, words.broken)];
  if (outcome.ending) return [html("div", {}, words.endings[outcome.ending])];
  return outcome.wins.flatMap((win) => [
    html("div", {}, `${winName(listed, hand, win)} `, html("b", {}, valueName(win.value, listed.rules))),
    html("div", { class: "quiet" }, win.value.patterns.map(patternName).join(" · ")),
  ]);
}
