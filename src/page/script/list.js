// The list of games, and its search.

import { address, amendAddress, link } from "./address.js";
import { agreement } from "./advice.js";
import { index } from "./archive.js";
import { classes, html, setChildren } from "./dom.js";
import { byRank, gameFacts } from "./game.js";
import { gameName, playerName, unsigned } from "./names.js";
import { codeBadge } from "./panels.js";
import { gameFits, termsOf } from "./search.js";
import { words } from "./settings.js";

const GAMES_AT_A_TIME = 100;

/**
 * @param {ListedGame | undefined} cameFrom The list reaches at least as far as this game, and has it under the id `came-from`.
 * @returns {HTMLElement}
 */
export function listView(cameFrom) {
  // Games without a date keep the order of their files, after the others.
  const newestFirst = index.games.toSorted((a, b) => Number((a.date ?? "") < (b.date ?? "")) - Number((a.date ?? "") > (b.date ?? "")));
  const count = html("p", { class: "quiet", role: "status" });
  const list = html("ul", { class: "games" });
  const more = html("button", { id: "more", click: showMore }, words.more);
  const search = html("input", {
    id: "search", type: "search", placeholder: words.search, "aria-label": words.search, value: address.search,
    input() {
      amendAddress({ search: search.value });
      filter();
    },
  });
  /** @type {ListedGame[]} */
  let found = [];

  function filter() {
    const terms = termsOf(search.value);
    found = newestFirst.filter((listed) => gameFits(listed, terms));
    setChildren(count, found.length > 0 ? words.found(found.length, index.games.length) : words.nothingFound);
    setChildren(list);
    showUpTo(GAMES_AT_A_TIME);
  }

  /** @param {number} end */
  function showUpTo(end) {
    list.append(...found.slice(list.children.length, end).map((listed) => gameRow(listed, listed === cameFrom)));
    more.hidden = list.children.length === found.length;
  }

  function showMore() {
    const first = list.children.length;
    showUpTo(first + GAMES_AT_A_TIME);
    list.children[first].querySelector("a")?.focus();
  }

  filter();
  if (cameFrom) showUpTo(found.indexOf(cameFrom) + 1);
  return html("main", { class: "list-view" }, search, count, list, more);
}

/**
 * @param {ListedGame} listed
 * @param {boolean} isLastSeen
 * @returns {HTMLElement}
 */
function gameRow(listed, isLastSeen) {
  const players = byRank(listed).map((player) => {
    const { name, rank, score, advice } = listed.players[player];
    return html("li", { class: classes({ own: index.players.includes(name) }) },
      html("span", { class: "rank" }, unsigned(rank)),
      html("bdi", {}, playerName(listed, player)),
      html("span", { class: "number" }, unsigned(score)),
      advice && html("small", { class: "quiet" }, agreement(advice)));
  });
  return html("li", {},
    html("a", { class: "card", id: isLastSeen && "came-from", href: link({ game: listed.name, hand: 0, move: 0, player: 0 }) },
      html("div", { class: "about" },
        html("b", {}, gameName(listed)), html("span", { class: "quiet" }, gameFacts(listed)), ...listed.codes.map(codeBadge)),
      html("ol", {}, ...players)));
}
