// Shows the view that the address names, under the bar that all views share.

import { address, follow, link, linkToList, readAddress, writeAddress } from "./address.js";
import { index, loadGame, loadIndex } from "./archive.js";
import { html, setChildren, svg } from "./dom.js";
import { gameView } from "./game.js";
import { HandView } from "./hand.js";
import { listView } from "./list.js";
import { gameName, handName } from "./names.js";
import { applySettings, switchLanguage, switchTheme, words } from "./settings.js";
import { defineTiles } from "./tiles.js";

const app = document.getElementById("app") ?? document.body;

/** @type {{ listed?: ListedGame, handView?: HandView }} */
let shown = {};

async function show() {
  const wanted = address;
  const listed = index.games.find(({ name }) => name === wanted.game);
  const game = listed && (await loadGame(listed));
  if (wanted.game !== address.game) return;
  const before = shown;
  before.handView?.stop();
  const place = (address.hand ?? 0) - 1;
  const handView = listed && game?.hands[place] && new HandView(listed, game, place);
  shown = { listed, handView };

  const view = handView?.element ?? (listed && game ? gameView(listed, game) : listView(before.listed));
  const trail = [handView && handName(handView.hand), listed && gameName(listed), "paipu"];
  document.title = trail.filter(Boolean).join(" – ");
  view.tabIndex = -1;
  setChildren(app, topBar(), view);

  // Going up a level leads back to the row that was left.
  const left = listed ? !handView && before.handView && `hand-${before.handView.place + 1}` : "came-from";
  if (!handView || !before.handView) scrollTo(0, 0);
  const row = left && document.getElementById(left);
  if (row) row.focus();
  else if (document.activeElement === document.body) view.focus({ preventScroll: true });
}

/** @returns {HTMLElement} */
function topBar() {
  const { listed, handView } = shown;
  const changeLanguage = () => {
    switchLanguage();
    showOrApologise();
  };
  // The player at the bottom may have changed since the link was made.
  /** @type {HTMLAnchorElement} */
  const toGame = html("a", { id: "to-game", href: link({ hand: 0, move: 0 }), click: () => (toGame.href = link({ hand: 0, move: 0 })) },
    listed && gameName(listed));
  return html(
    "header",
    {},
    html("nav", {},
      html("a", { id: "to-list", href: linkToList() }, words.games),
      listed && toGame,
      handView && html("h1", {}, handName(handView.hand))),
    html("button", { id: "language", click: changeLanguage }, words.otherLanguage),
    html("button", { id: "theme", click: switchTheme, title: words.theme, "aria-label": words.theme },
      svg("svg", { viewBox: "0 0 24 24" }, svg("circle", { cx: 12, cy: 12, r: 8 }), svg("path", { d: "M12 4a8 8 0 0 1 0 16z", fill: "currentColor" }))),
  );
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const search = document.getElementById("search");
  if (shown.handView) {
    shown.handView.onKey(event);
  } else if (shown.listed && event.key === "Escape") {
    follow(linkToList());
  } else if (search && event.key === "/" && event.target !== search) {
    event.preventDefault();
    search.focus();
  }
}

/** @param {unknown} error */
function apologise(error) {
  setChildren(app, topBar(), html("p", { class: "empty", role: "alert" }, words.cannotOpen, html("br"), String(error)));
}

function showOrApologise() {
  show().catch(apologise);
}

function showAddress() {
  readAddress();
  showOrApologise();
}

applySettings();
defineTiles();
history.scrollRestoration = "manual";
addEventListener("keydown", onKey);
addEventListener("click", writeAddress, { capture: true });
loadIndex().then(() => {
  addEventListener("hashchange", showAddress);
  showAddress();
}, apologise);
