import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, afterEach, beforeAll, expect, test, vi } from "vitest";
import { Random } from "../../src/core/random.ts";
import { encodeMessage } from "../../src/wire/message.ts";
import { startWebhook } from "../monitor/webhook-server.ts";
import { launchBrowser, startSite, statsReach, visit } from "../support/browser.ts";
import { ADMIN_KEY } from "../support/caller.ts";
import { scratchFiles } from "../support/files.ts";
import { startWorkerd } from "../support/workerd.ts";

const file = scratchFiles();
let [service, site, browser, page, errors, calls] = [];
beforeAll(async () => {
  const worker = { queueProducers: { EVENTS: "edgebandit-events", DEAD: "edgebandit-events-dead" } };
  [service, site, browser] = await Promise.all([startWorkerd({ worker }), startSite(), launchBrowser()]);
  ({ page, errors, calls } = await visit(browser, service.origin, { viewport: { width: 1280, height: 900 } }));
});
// A breach of the content security policy is among these.
afterEach(() => expect(errors.splice(0)).toEqual([]));
afterAll(() => Promise.all([service.stop(), site.stop(), browser.close()]));

const press = (name, within = page) => within.getByRole("button", { name, exact: true }).click();
const fill = (label, text) => page.getByLabel(label, { exact: true }).fill(text);
const sees = (text) => page.getByText(text).first().waitFor();
const open = (route) => page.goto(`${service.origin}/#/${route}`);
const dialog = () => page.getByRole("dialog").last();
const card = (name) => page.getByRole("region", { name, exact: true });
const upload = (label, name, text) =>
  page.getByLabel(label, { exact: true }).setInputFiles({ name, mimeType: "text/csv", buffer: Buffer.from(text) });
const saved = (expected) =>
  vi.waitFor(async () => expect(await service.admin("GET", "/v1/scenarios/cover")).toMatchObject(expected), 10_000);

async function tabTo(target) {
  for (let presses = 0; presses < 40; presses++) {
    if (await target.evaluate((element) => element === document.activeElement)) return;
    await page.keyboard.press("Tab");
  }
  throw new Error(`The keyboard cannot reach ${target}.`);
}

async function keyIn(target, text) {
  await tabTo(target);
  await page.keyboard.press("ControlOrMeta+A");
  await page.keyboard.type(text);
}

test("nothing shows before signing in, and the key is not kept", async () => {
  await fill("Admin key", "wrong");
  await page.keyboard.press("Enter");
  await sees("That is not the admin key.");
  expect(new Set(calls)).toEqual(new Set(["GET session", "POST session"]));
  await fill("Admin key", ADMIN_KEY);
  await page.keyboard.press("Enter");
  await sees("Start from a template");
  await page.reload();
  await sees("Start from a template");
  expect(await page.evaluate(() => localStorage.length + sessionStorage.length + document.cookie.length)).toBe(0);
});

test("a page and a dialog take the focus as they appear, not later from someone who is typing", async () => {
  const focusOnArrival = async (selector, bring) => {
    const arrival = await page.evaluateHandle((wanted) => {
      const { promise, resolve } = Promise.withResolvers();
      const look = () => document.querySelector(wanted) && resolve(document.activeElement.localName);
      new MutationObserver(look).observe(document.body, { childList: true, subtree: true });
      return { promise };
    }, selector);
    await bring();
    return arrival.evaluate(({ promise }) => promise);
  };
  expect(await focusOnArrival(".steps", () => open("new"))).toBe("h1");
  expect(await focusOnArrival("dialog", () => press("Paste or upload"))).toBe("textarea");
  await page.keyboard.press("Escape");
  await dialog().waitFor({ state: "detached" });
  await expect.poll(() => page.locator(":focus").textContent(), { timeout: 10_000 }).toBe("Paste or upload");
  await open("");
  await sees("Start from a template");
});

test("an empty install goes live by keyboard alone, and the snippet brings the first decision", async () => {
  await tabTo(page.getByRole("link", { name: "New scenario" }));
  await page.keyboard.press("Enter");
  await keyIn(page.getByLabel("Scenario name"), "cover");
  for (const [place, id] of ["red", "blue"].entries()) {
    await keyIn(page.getByLabel("Id", { exact: true }).nth(place), id);
    await keyIn(page.getByLabel("Title").nth(place), `The ${id} one`);
  }
  await page.keyboard.press("Enter");
  await tabTo(page.getByLabel("Unit"));
  await page.keyboard.type("s");
  await keyIn(page.getByLabel("Wait for a reward for"), "5");
  await page.keyboard.press("Enter");
  expect(await page.getByLabel("Auto-pilot").isChecked()).toBe(true);
  await keyIn(page.getByLabel("Holdout"), "30");
  await page.keyboard.press("Enter");
  await sees("Waiting for the first decision");
  await saved({ holdout: 0.3, policy: { name: "auto" }, reward: { windowSeconds: 5 } });

  const snippet = await page.locator("pre").textContent();
  site.pages["/"] = `<!doctype html>${snippet.replace(" async", ' data-timeout-ms="20000" async')}`;
  const userAgent =
    "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36";
  const shop = await visit(browser, site.origin, { userAgent });
  await shop.page.click("a[data-bandit-arm]");
  await sees("First decision received");
  await sees("First reward received");
  await shop.page.context().close();
});

test("with traffic, the page says that it helps and which arm wins, and shows why", async () => {
  await page.getByRole("link", { name: "Open cover" }).click();
  await sees("Too little data to say");
  const random = new Random(1);
  const visitor = async () => {
    const { arm, token } = await service.choose("cover", { context: { device: random.below(2) ? "phone" : "laptop" } });
    if (random.uniform() < (arm === "blue" ? 0.7 : 0.1)) await service.reward({ token });
  };
  await vi.waitFor(
    async () => {
      await Promise.all(Array.from({ length: 25 }, visitor));
      expect(await page.locator("main").textContent()).toMatch(/It is helping.*blue wins.*Winners by segment.*phone/);
    },
    { timeout: 120_000, interval: 200 },
  );
  expect(await page.locator("canvas").count()).toBe(2);

  await open("scenarios/cover/policy");
  await card("The auto-pilot's tree").getByText("drifting-thompson").waitFor();
  await open("algorithms");
  await sees("Leads in 1 of 1");
  await open("scenarios/cover/inspect");
  await press("Explain");
  await sees("blue is the likeliest choice");
  const { token } = await service.choose("cover");
  await service.reward({ token });
  await fill("Decision id, event id or token", token);
  await vi.waitFor(async () => {
    await press("Look up");
    await page.getByText("joined", { exact: true }).waitFor({ timeout: 1000 });
  }, 30_000);
});

test("the log can be evaluated, exported and added to", async () => {
  await open("scenarios/cover/data");
  await press("Evaluate");
  await page.getByRole("cell", { name: "always:blue" }).waitFor();
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("link", { name: "Download" }).click(),
  ]);
  expect(readFileSync(await download.path(), "utf8").split("\n").length).toBeGreaterThan(100);
  await upload("File", "past.csv", "\ufeffArm;Reward;Probability\nred;0;0,5\nblue;1;0,5\n");
  await press("Import");
  await sees("Imported 2 decisions.");
  await press("Import");
  await sees("2 had been imported before.");
  await upload("File", "past.csv", "arm,reward,chance\nred,0,0.5\n");
  await press("Import");
  await sees(/no column "probability".*the option Probability column/);
});

test("arms can be paused, pinned, edited and uploaded, and their text stays text", async () => {
  await open("scenarios/cover");
  // The second press comes while the first is still under way.
  await page.route("**/arms", (route) => sleep(500).then(() => route.continue()), { times: 1 });
  await press("Pause red");
  await press("Pin blue");
  await sees("1 arm pinned");
  await press("Edit blue");
  await fill("Payload", '{"title": "Bluer"}');
  await press("Save");
  await saved({ arms: [{ paused: true }, { pinned: true, payload: { title: "Bluer" } }] });
  await press("Add an arm");
  await fill("Id", "red");
  await press("Save");
  await sees("exists already");
  await page.keyboard.press("Escape");

  const markup = "<b id=made>bold</b>";
  await press("Paste or upload");
  await upload("Or upload a CSV or JSON file", "arms.csv", `id,title,src\n${markup},${markup},/v1/scenarios\n`);
  await press("Use 1 arm");
  await press(`Preview ${markup}`);
  await dialog().getByRole("heading", { name: markup }).first().waitFor();
  expect(await page.locator("#made, img[src*='/v1/']").count()).toBe(0);
  await page.keyboard.press("Escape");
  expect((await fetch(service.origin)).headers.get("content-security-policy")).toMatch(
    /^default-src 'none'(?!.*unsafe)/,
  );
});

test("a file that is mended after a refusal can be chosen again", async () => {
  await open("scenarios/cover/data");
  const path = file("arm,reward,probability\nred,maybe,0.5\n", "mended.csv");
  const choose = async () => {
    const [chooser] = await Promise.all([page.waitForEvent("filechooser"), page.getByLabel("File").click()]);
    await chooser.setFiles(path);
  };
  await choose();
  await press("Import");
  await sees("mended.csv line 2: reward must be a number");
  file("arm,reward,probability\nred,1,0.25\n", "mended.csv");
  await press("Import");
  await sees("mended.csv has changed or moved since it was chosen");
  await choose();
  await press("Import");
  await sees("Imported 1 decision.");
});

test.each([
  ["ids", "green\n\n  pink \n", [{ id: "green" }, { id: "pink" }]],
  [
    "addresses",
    "/covers/sea.jpg?w=2,3\n/covers/sky.png",
    [
      { id: "sea", payload: { src: "/covers/sea.jpg?w=2,3" } },
      { id: "sky", payload: { src: "/covers/sky.png" } },
    ],
  ],
  [
    "cells",
    "ID\tTitle\tprice\nmug\tA mug, large\t9,5\ncup\tA cup\t4\n",
    [
      { id: "mug", payload: { title: "A mug, large" }, features: { price: 9.5 } },
      { id: "cup", payload: { title: "A cup" }, features: { price: 4 } },
    ],
  ],
])("pasted %s are shown first, and then added to the arms", async (name, text, arms) => {
  await service.put(name, { arms: [{ id: "old" }] });
  await open(`scenarios/${name}`);
  await page.getByRole("heading", { name, exact: true }).waitFor();
  await press("Paste or upload");
  await fill("Paste", text);
  await press("Preview");
  await dialog().getByText(arms[1].id, { exact: true }).waitFor();
  await press("Use 2 arms");
  await dialog().waitFor({ state: "detached" });
  expect((await service.admin("GET", `/v1/scenarios/${name}`)).arms).toEqual([{ id: "old" }, ...arms]);
  await open("templates");
  await service.admin("DELETE", `/v1/scenarios/${name}`);
});

test("erasing a visitor removes their rows from the log, and nobody else's", async () => {
  await service.put("private", { arms: [{ id: "a" }], reward: { windowSeconds: 1 } });
  for (const userId of ["ann", "ann", "bob"]) await service.decide("private", { userId, context: { who: userId } });
  await statsReach(service, "private", { learned: 3 });
  await open("scenarios/private/data");
  await fill("User id", "ann");
  await press("Erase");
  await sees("Erased 2 records.");
  const log = await service.admin("GET", "/v1/scenarios/private/log?open=true");
  expect(log.match(/"who":"\w+"/g)).toEqual(['"who":"bob"']);
  await open("templates");
  await service.admin("DELETE", "/v1/scenarios/private");
});

test("dead letters can be replayed, and those that still fail can be discarded", async () => {
  const queue = await service.miniflare.getQueueProducer("DEAD");
  const sound = { scenario: "cover", epoch: 0, sent: Date.now() };
  const broken = { scenario: "cover" };
  for (const message of [sound, sound, broken]) await queue.send(encodeMessage(message), { contentType: "bytes" });
  const letters = async () => (await service.admin("GET", "/v1/dead-letters")).count;
  await vi.waitFor(async () => expect(await letters()).toBe(3), 30_000);

  await open("scenarios/cover/health");
  await sees("The queue gave up on 3 messages");
  await press("Replay");
  await sees("1 message still could not be delivered.");
  await press("Discard");
  await press("Cancel");
  expect(await letters()).toBe(1);
  await press("Discard");
  await press("Discard", dialog());
  await card("Dead letters").waitFor({ state: "detached" });
  expect(await letters()).toBe(0);
});

test("settings, keys and templates can be changed", async () => {
  await open("scenarios/cover/settings");
  await press("Serve only the control");
  await sees("Everyone gets the control.");
  await page.getByLabel("Named events").check();
  await press("Save reward");
  await saved({ serve: "control", reward: { windowSeconds: 5, events: { purchase: { value: 1 } } } });
  await page.getByRole("radio", { name: /^A click/ }).check();
  await press("Save reward");
  await saved({ reward: expect.not.objectContaining({ events: expect.anything() }) });

  await press("Make a key");
  const key = await card("Keys").locator("pre").textContent();
  expect((await service.choose("cover", { preview: "red" }, key)).arm).toBe("red");
  await press("Revoke");
  await press("Revoke", dialog());
  await vi.waitFor(() => expect(service.choose("cover", {}, key)).rejects.toThrow(/401/), 10_000);

  await press("Save as a template");
  await fill("Title", "House style");
  await press("Save template");
  await dialog().waitFor({ state: "detached" });
  await open("templates");
  await page.getByRole("article", { name: "House style" }).getByRole("link", { name: "Use" }).click();
  await fill("Scenario name", "cover");
  await press("Next");
  await sees("A scenario named cover exists already");
  await open("templates");
  await press("Delete", page.getByRole("article", { name: "House style" }));
  await press("Delete", dialog());
  await page.getByRole("article", { name: "House style" }).waitFor({ state: "detached" });
});

test("a webhook can be added and tested", async () => {
  const hook = await startWebhook();
  await open("alerts");
  await press("Add webhook");
  await fill("Address", hook.url);
  await press("Add");
  await press("Done");
  await press("Send a test");
  await sees(/^Delivered$/);
  hook.stop();
  expect(hook.received).toMatchObject([{ type: "test" }]);
});

test("no page is wider than a phone", async () => {
  await page.setViewportSize({ width: 375, height: 700 });
  const tabs = ["results", "policy", "health", "inspect", "data", "install", "settings"].map(
    (tab) => `scenarios/cover/${tab}`,
  );
  for (const route of ["", "new/covers", "alerts", "algorithms", "templates", ...tabs]) {
    await open(route);
    await page.locator(".card").first().waitFor();
    await page.waitForFunction(() => !document.querySelector(".loading"));
    expect(await page.evaluate(() => document.documentElement.scrollWidth), route).toBeLessThanOrEqual(375);
  }
});

test("resetting and deleting ask for the name, and signing out ends the session", async () => {
  await open("scenarios/cover/settings");
  await press("Reset");
  await press("Reset", dialog());
  await sees("Type cover to go on");
  await fill("Type cover to confirm", "cover");
  await press("Reset", dialog());
  await sees("Waiting for visitors");
  await statsReach(service, "cover", { decisions: 0 });
  await open("scenarios/cover/settings");
  await press("Delete");
  await fill("Type cover to confirm", "cover");
  await press("Delete", dialog());
  await sees("Start from a template");
  await press("Sign out");
  await page.getByLabel("Admin key").waitFor();
  await page.reload();
  await page.getByLabel("Admin key").waitFor();
});
