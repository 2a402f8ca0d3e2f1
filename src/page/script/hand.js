// The view of one hand: it keeps the step, carries out the commands, and draws the table and its panels.

import { address, amendAddress, follow, link } from "./address.js";
import { advicePanel } from "./advice.js";
import { index } from "./archive.js";
import { buttonRow, keyHelp, obeyGestures, obeyKey } from "./controls.js";
import { html, setChildren } from "./dom.js";
import { handName, playerName } from "./names.js";
import { describeMove, moveList, noteList, notePanel, resultPanel } from "./panels.js";
import { lastStep, tableAt, turnsOf } from "./replay.js";
import { words } from "./settings.js";
import { drawTable } from "./table.js";

const MILLISECONDS_A_STEP = 550;

/** @type {(hand: Hand) => Decision[]} */
const disagreements = (hand) => hand.decisions.filter(({ verdict }) => verdict === "large");

export class HandView {
  /** @type {number | undefined} */
  timer;
  felt = html("div", { class: "felt" });
  status = html("div", { class: "status", role: "status" });
  panels = html("div", { class: "panels" });

  /** @type {import("./controls.js").Commands} */
  commands = {
    forward: () => (this.step === lastStep(this.hand) ? this.commands.nextHand() : this.goTo(this.step + 1)),
    back: () => (this.step === 0 ? this.openHand(this.place - 1, Infinity) : this.goTo(this.step - 1)),
    nextTurn: () => this.goTo(turnsOf(this.hand, this.bottom).find((step) => step > this.step) ?? this.step),
    previousTurn: () => this.goTo(turnsOf(this.hand, this.bottom).findLast((step) => step < this.step) ?? 0),
    start: () => this.goTo(0),
    end: () => this.goTo(Infinity),
    nextHand: () => this.openHand(this.place + 1, 0),
    previousHand: () => this.openHand(this.place - 1, 0),
    play: () => (this.timer === undefined ? this.play() : this.stop()),
    nextDisagreement: () => this.seek(disagreements, 1, words.noMoreDisagreements),
    previousDisagreement: () => this.seek(disagreements, -1, words.noMoreDisagreements),
    nextViolation: () => this.seek((hand) => hand.notes, 1, words.noMoreViolations),
    turnTable: () => this.change({ player: this.hand.players[(this.bottom + 1) % this.hand.players.length] + 1 }),
    hide: () => this.change({ hide: address.hide ? 0 : 1 }),
    leave: () => follow(link({ hand: 0, move: 0 })),
  };

  /**
   * @param {ListedGame} listed
   * @param {Game} game
   * @param {number} place Of the hand in its game.
   */
  constructor(listed, game, place) {
    this.listed = listed;
    this.game = game;
    this.place = place;
    this.hand = game.hands[place];
    this.buttons = buttonRow(this.commands);
    /** @type {HTMLInputElement} */
    this.slider = html("input", {
      id: "slider", type: "range", min: 0, max: lastStep(this.hand), "aria-label": words.move,
      input: () => this.goTo(this.slider.valueAsNumber),
    });
    /** @type {HTMLSelectElement} */
    this.seats = html("select", { id: "bottom", change: () => this.change({ player: Number(this.seats.value) + 1 }) },
      ...this.hand.players.map((player) => html("option", { value: player }, playerName(listed, player))));
    this.hiding = html("input", { id: "hide", type: "checkbox", change: this.commands.hide });
    this.element = this.layOut();
    obeyGestures(this.felt, (steps) => this.goTo(this.step + steps), (player) => this.change({ player: player + 1 }));
    this.draw();
  }

  /** @returns {number} */
  get step() {
    return Math.min(address.move ?? 0, lastStep(this.hand));
  }

  /**
   * The seat of the player that was chosen, or else of the one whom the page is about, or else of the first.
   * @returns {number}
   */
  get bottom() {
    const own = this.listed.players.findIndex(({ name }) => index.players.includes(name));
    const player = address.player ? address.player - 1 : Math.max(own, 0);
    return Math.max(this.hand.players.indexOf(player), 0);
  }

  /** @returns {HTMLElement} */
  layOut() {
    const { game, hand, commands } = this;
    /** @type {(step: number, kind: string) => HTMLElement} */
    const mark = (step, kind) => html("i", { class: kind, style: `--at: ${step / lastStep(hand)}` });
    const marks = [
      ...hand.notes.map(({ step, code }) => mark(step, index.codes[code].severity)),
      ...disagreements(hand).map(({ step }) => mark(step, "large")),
    ];
    /** @type {HTMLSelectElement} */
    const hands = html("select", { id: "hands", change: () => this.openHand(hands.selectedIndex, 0) },
      ...game.hands.map((other) => html("option", { selected: other === hand }, handName(other))));
    const hasAdvice = game.hands.some(({ decisions }) => decisions.length > 0);
    return html(
      "main",
      { class: "hand-view" },
      this.felt,
      html("div", { class: "transport" }, this.buttons, html("div", { class: "timeline" }, ...marks, this.slider)),
      html("div", { class: "side" },
        html("div", { class: "now" }, this.status, hasAdvice &&
          html("button", { id: "nextDisagreement", click: commands.nextDisagreement }, `${words.commands.nextDisagreement} `, html("kbd", {}, "D"))),
        this.panels,
        html("div", { class: "card options" },
          html("label", {}, words.hand, hands),
          html("label", {}, words.bottom, this.seats),
          html("label", {}, this.hiding, words.hideOthers),
          keyHelp())),
    );
  }

  draw() {
    const { listed, hand, step, bottom } = this;
    const isEnd = step === lastStep(hand);
    /** @type {import("./replay.js").Scene} */
    const scene = {
      listed, hand, step, isEnd, bottom,
      table: tableAt(hand, step),
      move: hand.moves[step - 1],
      decision: hand.decisions.find((due) => due.step === step && due.seat === bottom) ??
        hand.decisions.find((due) => due.step === step),
      isHidden: (seat) => Boolean(address.hide) && seat !== bottom && !isEnd,
    };
    setChildren(this.felt, drawTable(scene));
    setChildren(this.status, html("span", { class: "quiet" }, `${step}/${lastStep(hand)}`), ...describeMove(scene));
    setChildren(
      this.panels,
      isEnd && resultPanel(scene),
      ...hand.notes.filter((note) => note.step === step).map(notePanel),
      advicePanel(scene),
      noteList(scene, (target) => this.goTo(target)),
      !isEnd && !scene.decision && moveList(scene, (target) => this.goTo(target)),
    );
    this.slider.valueAsNumber = step;
    this.seats.selectedIndex = bottom;
    this.hiding.checked = Boolean(address.hide);
  }

  /** @param {import("./address.js").Address} changes */
  change(changes) {
    amendAddress(changes);
    this.draw();
  }

  /** @param {number} step */
  goTo(step) {
    this.stop();
    this.change({ move: Math.max(0, Math.min(step, lastStep(this.hand))) });
  }

  /**
   * @param {number} place
   * @param {number} step
   * @param {number} [player] Who is to sit at the bottom, if not the same.
   */
  openHand(place, step, player) {
    const hand = this.game.hands[place];
    const seated = player === undefined ? {} : { player: player + 1 };
    if (hand) follow(link({ hand: place + 1, move: Math.min(step, lastStep(hand)), ...seated }));
  }

  /**
   * Goes to the game's next or previous moment of one kind.
   * @param {(hand: Hand) => { step: number, seat?: number }[]} momentsOf
   * @param {1 | -1} direction
   * @param {string} ifNone
   */
  seek(momentsOf, direction, ifNone) {
    const moments = this.game.hands.flatMap((hand, place) =>
      momentsOf(hand).map(({ step, seat }) => ({ place, step, player: seat === undefined ? seat : hand.players[seat] })));
    const found = (direction === 1 ? moments : moments.toReversed())
      .find(({ place, step }) => Math.sign(place - this.place || step - this.step) === direction);
    if (!found) return setChildren(this.status, ifNone);
    if (found.place !== this.place) return this.openHand(found.place, found.step, found.player);
    if (found.player !== undefined) amendAddress({ player: found.player + 1 });
    this.goTo(found.step);
  }

  play() {
    if (this.step === lastStep(this.hand)) this.goTo(0);
    this.buttons.classList.add("playing");
    this.timer = setInterval(() => {
      this.change({ move: this.step + 1 });
      if (this.step === lastStep(this.hand)) this.stop();
    }, MILLISECONDS_A_STEP);
  }

  stop() {
    clearInterval(this.timer);
    this.timer = undefined;
    this.buttons.classList.remove("playing");
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    obeyKey(event, this.commands);
  }
}
