// What the Rust code in `src/page/` writes into the page.

/** `1m` to `9s`, `0p` for a red five, `1z` to `7z`, the flowers `1f` to `8f`, and `0x` for a back. */
type Tile = string;
/** Tiles written one after the other. */
type Tiles = string;
/** One number for each seat. */
type BySeat = number[];
type Rules = "mcr" | "riichi" | "three";
type Verb =
  | "draw" | "discard" | "riichi" | "chi" | "pon" | "openKan" | "addedKan" | "closedKan"
  | "flower" | "north" | "win" | "falseWin" | "pass";
type Ending =
  | "exhaustive" | "allTenpai" | "noneTenpai" | "nagashi" | "nineOrphans"
  | "fourWinds" | "fourRiichi" | "threeWinners" | "fourKans" | "unknown";
type Limit = "mangan" | "haneman" | "baiman" | "sanbaiman" | "yakuman";

interface Index {
  games: ListedGame[];
  /** The players whom the page is about. */
  players: string[];
  /** Each fan's and yaku's own name, and its English one. */
  patterns: Record<string, [own: string, english: string]>;
  codes: Record<string, Explanation>;
}

interface Explanation {
  severity: "error" | "warning" | "skipped";
  meaning: string;
  consequence: string;
  remedy: string;
}

interface ListedGame {
  name: string;
  title: string;
  room: string;
  date: string | null;
  rules: Rules;
  players: Player[];
  hands: number;
  patterns: string[];
  codes: string[];
}

interface Player {
  name: string;
  /** Null where no record gives it. Then no player has a rank. */
  score: number | null;
  rank: number | null;
  advice?: { decisions: number; agreed: number; large: number };
}

interface Game {
  hands: Hand[];
  notes: Note[];
}

/** Step 0 is the deal, step `n` is the table after `n` moves, and the end follows the last move. */
interface Hand {
  round: number;
  honba: number;
  dealer: number;
  winds: BySeat;
  /** For each seat that is taken, the place of its player among the game's. */
  players: BySeat;
  deal: string[];
  moves: Move[];
  end: Edit[];
  /** `null` for a broken hand. */
  outcome: Outcome | null;
  notes: Note[];
  decisions: Decision[];
}

/** A hand as it is stored: the end is its last step, and the steps' texts stand apart. */
interface StoredHand extends Omit<Hand, "moves" | "end"> {
  steps: [seat: number, verb: Verb, cuts: [field: number, kept: number, removed: number][]][];
  /** For each step its tiles and each cut's new text, with `,` between them and `;` behind. */
  texts: string;
}

type Move = [seat: number, verb: Verb, tiles: Tiles, edits: Edit[]];
/** In that field, before the `kept` characters at its end, so many give way to the new text. */
type Edit = [field: number, kept: number, removed: number, inserted: string];

interface Outcome {
  ending: Ending | null;
  wins: Win[];
  falseWins: [seat: number, value: Value][];
  ura: Tiles;
  payments: BySeat;
  penalties: BySeat;
  /** Payments, penalties and riichi deposits together. */
  changes: BySeat;
  /** The scores after the hand. */
  scores: BySeat;
}

interface Win {
  winner: number;
  from: number;
  liable: number;
  /** Empty if the moves lead to no such win. */
  tile: Tile;
  value: Value;
}

interface Value {
  total: number | null;
  fu: number | null;
  limit: Limit | null;
  yakuman: number;
  patterns: Pattern[];
}

interface Pattern {
  key: string;
  times: number;
  points: number;
}

interface Note {
  code: string;
  message: string;
  source: string;
  step: number;
}

interface Decision {
  step: number;
  seat: number;
  /** The best first. */
  choices: Choice[];
  /** The place of what was played; `null` if another player's claim came first. */
  played: number | null;
  verdict: "agreed" | "small" | "large" | "unknown";
}

interface Choice {
  verb: Verb;
  tiles: Tiles;
  /** The discard that is to follow a call. */
  then?: Tile;
  /** Its prospects, in percent of the best move's. */
  worth: number;
  distance: number | null;
  /** Only the first few choices, and the one that was played, have reasons. */
  reasons?: { aims: Aim[]; useful: [tile: Tile, unseen: number][] };
}

interface Aim {
  patterns: Pattern[];
  /** Without flowers. */
  total: number;
  held: Tiles;
  missing: Tiles;
  needsSelfDraw: boolean;
  /** In percent. */
  share: number;
}
