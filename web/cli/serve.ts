import { once } from "node:events";
import { createServer, type Server, STATUS_CODES } from "node:http";
import type { AddressInfo } from "node:net";
import { isolationHeaders } from "../site/isolation.ts";
import { packageDir, refuse } from "./files.ts";
import { print, Refusal, say } from "./terminal.ts";

/** A browser keeps saved work by address, so the studio comes back to the same port. */
export const defaultPort = 8642;
const portsToTry = 20;

/** Listens on loopback only. False when the port is in use. */
async function listen(server: Server, port: number): Promise<boolean> {
  if (port > 65535) throw new Refusal(`--port must be at most 65535, not ${port}.`);
  return once(server.listen(port, "127.0.0.1"), "listening").then(
    () => true,
    (error) => (error.code === "EADDRINUSE" ? false : refuse(`listen on port ${port}`)(error)),
  );
}

export async function serveStudio(asked: number | undefined): Promise<void> {
  const { default: serveStatic } = await import("serve-static"); // The other commands start sooner.
  const files = serveStatic(packageDir);
  const server = createServer((request, response) => {
    response.setHeaders(new Map(Object.entries(isolationHeaders)));
    const answer = (status: number) => {
      if (response.headersSent) response.destroy();
      else
        response
          .writeHead(status, { "Content-Type": "text/plain" })
          .end(`${STATUS_CODES[status]}\n`);
    };
    try {
      files(request, response, () => answer(404));
    } catch {
      answer(400); // serve-static throws on a target that is no address.
    }
  });

  let port = asked ?? defaultPort;
  while (!(await listen(server, port))) {
    if (asked !== undefined || port === defaultPort + portsToTry) {
      throw new Refusal(`Port ${port} is in use. Choose another with --port.`);
    }
    port++;
  }
  if (asked === undefined && port !== defaultPort) {
    say(`Port ${defaultPort} is in use. Work that was saved in the studio there stays there.`);
  }
  const bound = server.address() as AddressInfo;
  print(`The studio is at http://${bound.address}:${bound.port}/`);
  say("Press Ctrl+C to stop.");
}
