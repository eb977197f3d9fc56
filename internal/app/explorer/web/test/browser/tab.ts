// A page in a real browser, driven as a user would.

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import puppeteer, { type KeyInput, type Page } from "puppeteer-core";

/** Runs before the page. It notes whether markup ever ran, and keeps downloads where a test can read them. */
const probe = `
window.pwn = () => { window.pwned = true };
addEventListener("securitypolicyviolation", (event) => reportError(new Error("the policy refused " + event.blockedURI)));
URL.createObjectURL = (blob) => { window.blob = blob; return "#" };
HTMLAnchorElement.prototype.click = async function () {
  window.saved = { name: this.download, text: new TextDecoder("utf-8", { ignoreBOM: true }).decode(await blob.arrayBuffer()) };
};
window.$ = (selector) => document.querySelector(selector);
window.text = (selector) => $(selector)?.textContent ?? "";
window.texts = (selector) => [...document.querySelectorAll(selector)].map((element) => element.textContent);
window.box = (selector) => $(selector).getBoundingClientRect();
window.label = (part) => [...document.querySelectorAll("#marks text")].find((label) => label.textContent.includes(part));
window.collisions = () => {
  const boxes = [...document.querySelectorAll("#marks text")].map((text) => text.getBoundingClientRect());
  return boxes.filter((a, i) => boxes.slice(0, i).some((b) =>
    Math.min(a.right, b.right) > Math.max(a.left, b.left) && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 3)).length;
};`;

export const quote = JSON.stringify;

const launchers = {
  chromium: () =>
    puppeteer.launch({
      executablePath: process.env.CHROMIUM,
      args: ["--enable-unsafe-swiftshader", "--disable-gpu", ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])],
    }),
  firefox: () => puppeteer.launch({ browser: "firefox", executablePath: process.env.FIREFOX }),
};

export class Tab {
  /** What the page threw, and the addresses that it asked for without leave. */
  readonly faults: string[] = [];

  private constructor(readonly page: Page) {
    page.on("pageerror", (error) => this.faults.push(String(error)));
    page.on("console", (message) => {
      if (message.type() === "error" && !message.text().startsWith("Failed to load")) this.faults.push(message.text());
    });
    page.on("request", (request) => {
      if (!/^(data:|file:|about:|http:\/\/127\.0\.0\.1:)/.test(request.url())) this.faults.push(request.url());
    });
  }

  static async launch(browser: keyof typeof launchers): Promise<Tab> {
    const page = await (await launchers[browser]()).newPage();
    await page.setViewport({ width: 1280, height: 800 });
    await page.evaluateOnNewDocument(probe);
    return new Tab(page);
  }

  async close(): Promise<void> {
    await this.page.browser().close();
    assert.deepEqual(this.faults, []);
  }

  async value<T>(expression: string): Promise<T> {
    return (await this.page.evaluate(expression)) as T;
  }

  /** Waits until a condition holds, with the page at rest unless told otherwise. */
  async expect(condition: string, busy = false): Promise<void> {
    const deadline = Date.now() + 20_000;
    while (!(await this.value(`Boolean($("body[aria-busy=${String(busy)}]") && (${condition}))`))) {
      await sleep(25);
      if (Date.now() > deadline) assert.fail(`never true: ${condition}\n${await this.value<string>(`location.hash + "\\n" + document.body.innerText.slice(0, 1500)`)}`);
    }
  }

  async open(url: string): Promise<void> {
    if (this.page.url().split("#")[0] === url.split("#")[0]) await this.value(`location.hash = ${quote(new URL(url).hash)}`);
    else await this.page.goto(url);
    await this.expect("true");
  }

  async click(selector: string): Promise<void> {
    await this.expect(`$(${quote(selector)})`);
    await this.page.click(selector);
  }

  /** Clicks on the picture, where a label is. */
  async clickLabel(part: string, count = 1): Promise<void> {
    await this.expect(`label(${quote(part)})`);
    const { x, y, width, height } = await this.value<DOMRect>(`label(${quote(part)}).getBoundingClientRect().toJSON()`);
    await this.page.mouse.click(x + width / 2, y + height / 2, { count, delay: count > 1 ? 60 : 0 });
  }

  /** Types over what a field holds. */
  async type(selector: string, text: string, ...keys: KeyInput[]): Promise<void> {
    await this.value(`$(${quote(selector)}).focus(), $(${quote(selector)}).select()`);
    await this.page.keyboard.type(text);
    for (const key of keys) await this.page.keyboard.press(key);
  }

  async download(button: string, busy = false): Promise<{ name: string; text: string }> {
    await this.value("window.saved = undefined");
    await this.page.click(button);
    await this.expect("window.saved", busy);
    return this.value("window.saved");
  }
}
