// Makes pages with the real command, and opens them in Chromium.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after, afterEach } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const scratch = mkdtempSync(join(tmpdir(), "paipu-page-"));

const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium")).find(existsSync);
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath, args: ["--disable-gpu"] });

/** Errors, dialogs and requests, of which a page should have none. */
let complaints = [];

afterEach(async () => {
  await Promise.all(browser.contexts().map((context) => context.close()));
  const found = complaints;
  complaints = [];
  assert.deepEqual(found, []);
});

after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

/** Runs `paipu view`, and returns the page's address. */
export function view(name, ...rest) {
  const page = join(scratch, `${name}.html`);
  const run = spawnSync(process.env.PAIPU ?? join(root, "target/debug/paipu"), ["view", "-o", page, ...rest], { cwd: root });
  assert.ok(run.status === 0 || run.status === 1, String(run.error ?? run.stderr));
  return pathToFileURL(page).href;
}

export async function open(address, settings = {}) {
  const context = await browser.newContext({ locale: "en-US", viewport: { width: 1280, height: 800 }, ...settings });
  const page = await context.newPage();
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
  page.on("dialog", (dialog) => complaints.push(dialog.message()));
  page.on("request", (request) => request.isNavigationRequest() || complaints.push(request.url()));
  await page.goto(address);
  await page.waitForSelector("main");
  return page;
}

/** The tiles that are drawn below the selector, such as `1m 2m 3m`. */
export function tiles(page, selector) {
  return page.$$eval(`${selector} [data-tile]`, (all) => all.map((tile) => tile.dataset.tile).join(" "));
}

export async function step(page) {
  return Number(await page.inputValue("#slider"));
}

/** The text below the selector, with each run of white space as one space. */
export async function text(page, selector) {
  return (await page.innerText(selector)).replace(/\s+/g, " ").trim();
}

export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}
