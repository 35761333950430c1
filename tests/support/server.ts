import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import serveStatic from "serve-static";
import { distDir } from "../../tools/setup/paths.ts";
import { isolationHeaders } from "../../web/site/isolation.ts";

export interface ServeOptions {
  /** The built package by default. */
  folder?: string;
  /** Where the folder appears, such as `/a/sub/path/`. */
  base?: string;
  /** Sends the two headers that allow threads. */
  isolated?: boolean;
  headers?: Record<string, string>;
  /**
   * Answers that come before the folder's, by path below `base`: the text of a page or script, or
   * a function that writes the response. Tests may change it while the server runs.
   */
  routes?: Record<string, string | Uint8Array | ((response: ServerResponse) => void)>;
}

export interface Site {
  /** Ends with a slash. */
  url: string;
  routes: NonNullable<ServeOptions["routes"]>;
  /** Every path below `base` that was asked for, in order. */
  requests: string[];
  close(): Promise<void>;
}

const types: Record<string, string> = { js: "text/javascript", css: "text/css" };

/** Serves a folder on a free loopback port, as a plain static host would. */
export async function serve(options: ServeOptions = {}): Promise<Site> {
  const { folder = distDir, base = "/", routes = {} } = options;
  const headers = { ...(options.isolated ? isolationHeaders : {}), ...options.headers };
  const files = serveStatic(folder);
  const requests: string[] = [];
  const server = createServer((request, response) => {
    response.setHeaders(new Map(Object.entries(headers)));
    const notFound = () => response.writeHead(404).end();
    if (!request.url?.startsWith(base)) return notFound();
    request.url = request.url.slice(base.length - 1);
    const path = request.url.slice(1).replace(/\?.*/, "");
    requests.push(path);
    const route = routes[path];
    if (route === undefined) return files(request, response, notFound);
    if (typeof route === "function") return route(response);
    if (typeof route !== "string") return void response.end(route);
    const type = types[path.replace(/.*\./, "")] ?? "text/html";
    response.writeHead(200, { "Content-Type": `${type}; charset=utf-8` }).end(route);
  });
  server.keepAliveTimeout = 0; // Closing an idle connection can reset a request that is on its way.
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${base}`,
    routes,
    requests,
    close() {
      server.closeAllConnections();
      return new Promise((resolve) => server.close(() => resolve()));
    },
  };
}

/** A whole, accessible page around `body`. */
export function pageWith(body: string): string {
  return `<!doctype html><html lang="en"><head><meta charset="utf-8"><title>Test page</title>
<meta name="viewport" content="width=device-width"><link rel="icon" href="data:,"></head>
<body><main><h1>Test page</h1>${body}</main></body></html>`;
}
