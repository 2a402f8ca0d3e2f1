// Unpacks the page's data: the list when it opens, and each game when it is first shown.

/** @type {Index} */
export let index = { games: [], players: [], patterns: {}, codes: {} };

/** @type {{ listed: ListedGame, game: Game } | undefined} */
let opened;

/**
 * @param {string} id
 * @returns {Promise<unknown>}
 */
function unpack(id) {
  const binary = atob(document.getElementById(id)?.textContent ?? "");
  const bytes = new Uint8Array(binary.length).map((_, place) => binary.charCodeAt(place));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

export async function loadIndex() {
  index = /** @type {Index} */ (await unpack("index"));
}

/**
 * @param {ListedGame} listed
 * @returns {Promise<Game>}
 */
export async function loadGame(listed) {
  if (opened?.listed === listed) return opened.game;
  const stored = /** @type {{ hands: StoredHand[], notes: Note[] }} */ (await unpack(`game-${index.games.indexOf(listed)}`));
  const game = { hands: stored.hands.map(withMoves), notes: stored.notes };
  opened = { listed, game };
  return game;
}

/**
 * @param {StoredHand} stored
 * @returns {Hand}
 */
function withMoves({ steps, texts, ...hand }) {
  const textsOfSteps = texts.split(";");
  /** @type {Move[]} */
  const moves = steps.map(([seat, verb, cuts], step) => {
    const [tiles, ...inserted] = textsOfSteps[step].split(",");
    return [seat, verb, tiles, cuts.map((cut, place) => [...cut, inserted[place]])];
  });
  return { ...hand, moves: moves.slice(0, -1), end: moves[moves.length - 1][3] };
}
