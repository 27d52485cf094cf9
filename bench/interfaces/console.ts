/** The console in Chromium: from opening a page's address until all of it is drawn. */
import { launchBrowser, visit } from "../../test/support/browser.ts";
import { ADMIN_KEY } from "../../test/support/caller.ts";
import { startWorkerd } from "../../test/support/workerd.ts";
import { median } from "../support/load.ts";
import { covers, offers } from "../support/shop.ts";
import { printTable } from "../support/table.ts";
import { beside } from "./timing.ts";
import { visited } from "./traffic.ts";

const TABS = ["results", "policy", "health", "inspect", "data", "install", "settings"];
const LISTS = ["scenarios", "alerts", "algorithms", "templates", "new"];

/** Runs in the page. `drawn` is the time of the latest change to it. */
function watchDrawing() {
  new MutationObserver(() => Object.assign(window, { drawn: performance.now() })).observe(document, {
    childList: true,
    subtree: true,
  });
}

export async function measure(folder: string): Promise<void> {
  const [service, browser] = await Promise.all([startWorkerd({ durableObjectsPersist: folder }), launchBrowser()]);
  try {
    const { page } = await visit(browser, service.origin);
    await page.getByLabel("Admin key").fill(ADMIN_KEY);
    await page.keyboard.press("Enter");
    await page.getByText("Start from a template").waitFor();
    await page.addInitScript(watchDrawing);
    const time = async (route: string): Promise<number> => {
      const times = [];
      for (let round = 0; round < 3; round++) {
        await page.goto("about:blank");
        await page.goto(`${service.origin}/#/${route}`);
        await page.waitForFunction(() => document.querySelector(".card") && !document.querySelector(".loading"));
        await page.waitForTimeout(100);
        times.push(await page.evaluate("drawn"));
      }
      return median(times);
    };
    const timeAll = async (routes: string[]): Promise<number[]> => {
      const times = [];
      for (const route of routes) times.push(await time(route));
      return times;
    };
    const tabsOf = (name: string) => timeAll(TABS.map((tab) => `scenarios/${name}/${tab}`));
    const rowsOf = (names: string[], large: number[], small: number[], note = "") =>
      names.map((name, i) => [name + note, ...beside(large[i], small[i])]);

    await visited(service, "few", offers(10), 1000);
    const [alone, few] = [await timeAll(LISTS), await tabsOf("few")];
    await visited(service, "items", covers(10_000), 1000);
    await visited(service, "contest", offers(50_000), 50);
    printTable(
      ["Tab", "50,000 arms, ms", "10 arms", "Ratio"],
      [
        ...rowsOf(TABS, await tabsOf("items"), few),
        ...rowsOf(["results"], [await time("scenarios/contest")], few, ", with no items"),
      ],
    );
    for (const name of ["items", "contest"]) await service.admin("DELETE", `/v1/scenarios/${name}`);
    for (let i = 2; i < 200; i++) {
      await service.put(`other${i}`, { arms: offers(10) });
      await service.decide(`other${i}`);
    }
    await visited(service, "last", offers(10), 50);
    printTable(["Page", "200 scenarios, ms", "1 scenario", "Ratio"], rowsOf(LISTS, await timeAll(LISTS), alone));
  } finally {
    await Promise.all([service.stop(), browser.close()]);
  }
}
