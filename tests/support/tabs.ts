// One way to open a page and run a script in it, for Chromium, Firefox and WebKit alike.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import type { Readable } from "node:stream";
import { setTimeout } from "node:timers/promises";
import { type BrowserName, findBrowser } from "../../tools/setup/browsers.ts";
import { launchChromium } from "./chromium.ts";

export interface Tab {
  version: string;
  /** Replaces the page with a new one. */
  open(url: string): Promise<void>;
  /** The value of a JavaScript expression, awaited, as JSON can carry it. */
  evaluate<T>(expression: string): Promise<T>;
  /** The processor time that pages and their workers have used. Only Chromium tells. */
  processorSeconds?(): Promise<number>;
  /**
   * Leaves the page to run without its driver, after which the tab can only be closed. While
   * Firefox 153 has a driver, a worker that makes a worker sometimes hangs for good.
   */
  letGo?(): Promise<void>;
  close(): Promise<void>;
}

async function chromiumTab(): Promise<Tab> {
  const browser = await launchChromium();
  let page = await browser.newPage();
  return {
    version: `Chromium ${browser.version()}`,
    async open(url) {
      // A new context is a new process, with no compiled code and no workers left over.
      await page.close();
      page = await browser.newPage();
      await page.goto(url);
    },
    evaluate: (expression) => page.evaluate(expression),
    async processorSeconds() {
      const session = await browser.newBrowserCDPSession();
      const { processInfo } = await session.send("SystemInfo.getProcessInfo");
      const renderers = processInfo.filter(({ type }) => type === "renderer");
      return renderers.reduce((sum, { cpuTime }) => sum + cpuTime, 0);
    },
    close: () => browser.close(),
  };
}

async function firefoxTab(): Promise<Tab> {
  const { launch } = await import("puppeteer-core");
  const browser = await launch({
    browser: "firefox",
    executablePath: findBrowser("firefox"),
    protocolTimeout: 600_000,
  });
  let page = await browser.newPage();
  return {
    version: await browser.version(),
    async open(url) {
      await page.close();
      page = await browser.newPage();
      await page.goto(url);
    },
    evaluate: <T>(expression: string) => page.evaluate(expression) as Promise<T>,
    letGo: () => browser.disconnect(),
    async close() {
      const child = browser.process();
      if (browser.connected) await browser.close();
      else if (child?.kill()) await once(child, "exit");
    },
  };
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** WebKitGTK has no headless mode, so it draws on a virtual screen. */
async function virtualScreen(): Promise<{ screen: ChildProcess; display: string }> {
  const screen = spawn("Xvfb", ["-displayfd", "1", "-nolisten", "tcp"], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  const [number] = await once(screen.stdout as Readable, "data");
  return { screen, display: `:${String(number).trim()}` };
}

async function webkitTab(): Promise<Tab> {
  const { screen, display } = await virtualScreen();
  const port = await freePort();
  const driver = spawn(findBrowser("webkit") as string, [`--port=${port}`], {
    env: { ...process.env, DISPLAY: display },
    stdio: "ignore",
  });
  const stop = () => [driver, screen].map((child) => child.kill());

  async function webDriver(method: string, path: string, body?: object) {
    const response = await fetch(`http://127.0.0.1:${port}${path}`, {
      method,
      body: JSON.stringify(body),
    });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`WebDriver ${path}: ${value.error} ${value.message}`);
    return value;
  }

  try {
    while (!(await webDriver("GET", "/status").catch(() => driver.exitCode !== null))) {
      await setTimeout(50);
    }
    const capabilities = { alwaysMatch: { timeouts: { script: 600_000 } } };
    const session = await webDriver("POST", "/session", { capabilities });
    const path = `/session/${session.sessionId}`;
    return {
      version: `WebKit ${session.capabilities.browserVersion}`,
      open: (url) => webDriver("POST", `${path}/url`, { url }),
      evaluate: (expression) =>
        webDriver("POST", `${path}/execute/sync`, { script: `return (${expression})`, args: [] }),
      close: () => webDriver("DELETE", path).finally(stop),
    };
  } catch (error) {
    stop();
    throw error;
  }
}

export function openTab(name: BrowserName): Promise<Tab> {
  return { chromium: chromiumTab, firefox: firefoxTab, webkit: webkitTab }[name]();
}
