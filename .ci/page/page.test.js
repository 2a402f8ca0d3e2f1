// The page, as a reader uses it. What is expected is read from the fixtures.

import assert from "node:assert/strict";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { open, press, root, scratch, step, text, tiles, view } from "./browser.js";

const read = (path) => readFileSync(join(root, path), "utf8");
const record = JSON.parse(read("fixtures/record/2ddWxDDC.json"));
const player = record.step.p[1].n;

const all = view("all", "fixtures/record", "fixtures/tenhou");
const advised = view("advised", "fixtures/record", "--game", record.belongs, "--player", player);
const broken = view("broken", "fixtures/broken");
const ron = `${all}#game=ron&hand=1`;
const longHand = `${all}#game=${record.belongs}&hand=1`;
const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

test("the list is searched by player, title, fan, yaku and code", async () => {
  const page = await open(all);
  const found = async (search) => {
    await page.fill("#search", search);
    return page.$$eval(".games > li b", (names) => names.map((name) => name.textContent));
  };
  assert.equal((await found("")).length, 2 + readdirSync(join(root, "fixtures/tenhou")).length);
  assert.ok((await found(player)).includes(record.step.g.t));
  assert.deepEqual(await found(record.step.g.t.toUpperCase()), [record.step.g.t]);
  assert.ok((await found("碰碰和")).includes(record.step.g.t));
  for (const search of ["一気通貫, 三般", "一气通贯 三般", "pure straight, 三般"]) assert.deepEqual(await found(search), ["three-players"]);
  assert.deepEqual(await found("no such thing"), []);

  await page.goto(`${broken}#search=swap-call`);
  await page.click(".games a");
  assert.match(await text(page, "tr.found"), /swap-call/);
});

test("a game shows its standings, its hands and a line for each player", async () => {
  const page = await open(`${all}#game=${record.belongs}`);
  assert.equal(await page.locator(".hands tbody tr").count(), 16);
  const lines = await page.$$eval(".plot polyline", (found) => found.map((line) => line.points.length));
  assert.deepEqual(lines, [17, 17, 17, 17]);
  const row = await text(page, `.hands tbody tr:nth-child(${record.step.i + 1})`);
  assert.ok(row.includes(`${player} wins by self-draw ${record.step.y[1].f} fan All Pungs`), row);

  await page.goto(`${all}#game=ron`);
  await page.waitForSelector("h1:text('ron')");
  assert.match(await text(page, ".standings"), /^1 A won 1, dealt in 0 30800 2 C .* 4 B won 0, dealt in 1 19200$/);
});

test("a hand plays from its deal to its result", async () => {
  const page = await open(ron);
  assert.equal(await tiles(page, '[data-side="0"] .held'), "1m 2m 3m 4m 5m 6m 7m 8m 9m 2p 3p 1s 1s");
  assert.equal(await tiles(page, ".centre"), "6p");
  assert.equal(await tiles(page, ".waits"), "1p 4p");
  await press(page, "ArrowRight", "ArrowRight");
  assert.equal(await tiles(page, '[data-side="0"] .river'), "9p");
  assert.equal(await page.textContent(".left"), "69 left");
  await press(page, "End");
  assert.equal(await tiles(page, ".winning-hand"), "1m 2m 3m 4m 5m 6m 7m 8m 9m 2p 3p 1s 1s 1p");
  assert.match(await text(page, ".result"), /^A wins off B 3 han 30 fu .*Pinfu 1 Pure Straight 2 .*A \+5800 30800 B −5800 19200/);
  await press(page, "Home");
  assert.equal(await tiles(page, ".river"), "");
});

test("a table of three has its Norths, and a meld turned toward its giver", async () => {
  const page = await open(`${all}#game=three-players&hand=1&move=99`);
  assert.equal(await page.locator(".seat").count(), 3);
  assert.equal(await tiles(page, '[data-seat="2"] .set-aside'), "4z");
  const turned = await page.$$eval('[data-seat="1"] .melds .tile', (meld) => meld.map((tile) => /rotate/.test(tile.getAttribute("transform"))));
  assert.deepEqual(turned, [false, false, true]);
});

test("buttons, the wheel, the slider and autoplay move through a hand", async () => {
  const page = await open(longHand);
  await page.click("#forward");
  await page.click("#forward");
  await page.click("#back");
  assert.equal(await step(page), 1);
  await page.hover(".felt");
  await page.mouse.wheel(0, 120);
  await page.waitForFunction(() => document.getElementById("slider").value === "2");
  await page.fill("#slider", "20");
  assert.match(await text(page, ".now .status"), /^20\//);
  await page.click("#nextTurn");
  await page.click("#forward");
  assert.ok((await text(page, ".now .status")).includes(await text(page, "#bottom :checked")));

  const start = await step(page);
  await page.click("#play");
  await page.waitForFunction((from) => document.getElementById("slider").valueAsNumber >= from + 2, start);
  await page.click("#back");
  assert.equal(await page.locator(".playing").count(), 0);
});

test("any seat goes to the bottom, and the other hands hide until the end", async () => {
  const page = await open(`${ron}&move=3`);
  await press(page, "h");
  assert.equal(await tiles(page, '[data-seat="1"] .held'), Array(14).fill("0x").join(" "));
  assert.equal(await tiles(page, ".now .status"), "");
  await press(page, "s");
  assert.equal(await page.getAttribute('[data-side="0"]', "data-seat"), "1");
  assert.equal(await tiles(page, ".now .status"), "8p");
  await page.click('[data-seat="3"] .name');
  assert.equal(await page.getAttribute('[data-side="0"]', "data-seat"), "3");
  await press(page, "End");
  assert.doesNotMatch(await tiles(page, ".held"), /0x/);
});

test("a reload keeps the move, and Back leaves a hand in one go", async () => {
  const page = await open(`${all}#game=${record.belongs}`);
  await page.click("#hand-3");
  await page.waitForSelector(".table");
  await press(page, "ArrowRight", "ArrowRight", "ArrowRight", "s");
  await page.waitForURL(/move=3&player=2/);
  const table = await tiles(page, ".table");
  await page.reload();
  assert.deepEqual([await step(page), await tiles(page, ".table")], [3, table]);
  await press(page, "]");
  await page.waitForSelector("h1:text('East 4')");
  await page.goBack();
  await page.waitForSelector("h1:text('East 3')");
  assert.equal(await step(page), 3);
  await page.goBack();
  await page.waitForSelector(".standings");
});

test("an address that names nothing shows the nearest view", async () => {
  const page = await open(`${all}#game=%&hand=x`);
  await page.waitForSelector(".games");
  await page.goto(`${all}#game=ron&hand=7`);
  await page.waitForSelector(".standings");
  await page.goto(`${ron}&move=999&player=9`);
  assert.equal(await step(page), 5);
});

test("the keyboard alone leads from the list into a hand and back", async () => {
  const page = await open(all);
  await press(page, "/", "r", "o", "n", ",", "p", "i", "n", "f", "u", "Tab", "Enter");
  await page.waitForSelector(".standings");
  await press(page, "Tab", "Enter");
  await page.waitForSelector(".table");
  await press(page, "Escape");
  await page.waitForSelector("#hand-1:focus");
  await press(page, "Escape");
  await page.waitForSelector(".games a:focus");
});

test("a violation shows at its move, and a broken hand stops there", async () => {
  const page = await open(`${broken}#game=swap-call&hand=1`);
  assert.equal(await page.locator(".note").count(), 0);
  await press(page, "v");
  assert.match(await text(page, ".now .status"), /Discard/);
  assert.match(await text(page, ".note"), /^swap-call warning A player calls, then discards the same tile/);

  await page.goto(`${broken}#game=result-shape&hand=1&move=99`);
  await page.waitForSelector(".note.error");
  assert.match(await text(page, ".result"), /broken/);
});

test("every step of every broken fixture can be drawn", async () => {
  const page = await open(broken);
  for (const game of await page.$$eval(".games a", (links) => links.map((link) => link.hash))) {
    await page.goto(broken + game);
    await page.waitForSelector(".standings");
    await page.click("#hand-1");
    await page.waitForSelector(".table");
    await page.$eval("#slider", (slider) => {
      while (slider.value !== slider.max) document.getElementById("forward").click();
    });
  }
});

test("one key goes to the next large disagreement, with the reasons", async () => {
  const page = await open(`${advised}#game=${record.belongs}`);
  assert.match(await text(page, ".summary"), /\d+% agreed Of [\d,]+ decisions/);
  await page.click("#hand-1");
  await page.waitForSelector(".table");
  assert.equal(await text(page, "#bottom :checked"), player);
  await press(page, "d");
  await page.waitForSelector(".advice.large");
  assert.match(await text(page, ".advice .choice"), /^1 .*100% (\d+) fan .*Tiles that help/);
  const played = await tiles(page, ".was-played .what");
  await press(page, "ArrowRight");
  if (played !== "") assert.ok(played.startsWith(await tiles(page, ".now .status")));
});

test("language and colours follow the browser, until they are switched", async () => {
  const page = await open(`${ron}&move=5`, { locale: "zh-TW", colorScheme: "dark" });
  const isDark = () => page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)) < 100);
  assert.match(await text(page, ".result"), /A 和牌，B 点炮 3 番 30 符/);
  assert.ok(await isDark());
  await page.click("#language");
  await page.click("#theme");
  await page.waitForSelector("html[lang=en] h1:text('East 1')");
  assert.ok(!(await isDark()));
});

test("the Chinese explanations are of codes that exist", () => {
  const codes = read("docs/codes.md");
  const explained = read("src/page/script/chinese-names.js").match(/(?<=^ {2}")[a-z-]+(?=")/gm);
  assert.deepEqual(explained.filter((code) => !codes.includes(`\`${code}\``)), []);
});

test("a phone has no sideways scrolling, and steps by tap and swipe", async () => {
  const page = await open(advised, PHONE);
  const game = `#game=${record.belongs}`;
  for (const [hash, ready] of [["#", ".games"], [game, ".plot"], [`${game}&hand=1&move=999`, ".result"], [`${game}&hand=1`, ".table"]]) {
    await page.goto(advised + hash);
    await page.waitForSelector(ready);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, hash);
  }
  await page.waitForSelector(".result", { state: "detached" });
  await page.touchscreen.tap(300, 200);
  await page.touchscreen.tap(300, 200);
  await page.touchscreen.tap(60, 230);
  assert.equal(await step(page), 1);
  const screen = await page.context().newCDPSession(page);
  const touch = (type, ...xs) => screen.send("Input.dispatchTouchEvent", { type, touchPoints: xs.map((x) => ({ x, y: 230 })) });
  await touch("touchStart", 100);
  await touch("touchMove", 160);
  await touch("touchMove", 225);
  await touch("touchEnd");
  await page.waitForFunction(() => document.getElementById("slider").value === "6");
});

test("markup in a record stays text", async () => {
  const markup = '</script><img src="http://localhost/x" onerror=alert(1)>';
  const log = JSON.parse(read("fixtures/tenhou/ron.json"));
  [log.name[0], log.title[0]] = [markup, markup];
  log.log[0][16][2].push(markup);
  const input = join(scratch, "a&hand=1 #%.json");
  writeFileSync(input, JSON.stringify(log));
  const page = await open(view("markup", input));
  for (const next of [".games a", "#hand-1", "#nextTurn"]) {
    await page.waitForSelector(next);
    assert.ok((await page.textContent("main")).includes(markup));
    await page.click(next);
  }
  await press(page, "End");
  assert.ok((await text(page, ".result")).startsWith(`${markup} wins`));
  assert.equal(await page.locator("img").count(), 0);
});
