import { type Endpoint, type Remote, wrap } from "comlink";
import { errorFrom, messageOf, NetlingError, refusal } from "../errors.ts";
import { node, workerAddress } from "../host.ts";
import type { Notice, Reply, Setup } from "../protocol.ts";
import type { Service } from "../worker/service.ts";

/** Who wants the notices about each id. Weak, so that listening keeps no handle alive. */
export const listeners = new Map<number, WeakRef<(news: never) => void>>();

/** The workers that are alive. */
export const connections = new Set<Connection>();

interface Thread {
  endpoint: Endpoint;
  terminate(): void;
  /** Under Node, whether the worker keeps the process from exiting. */
  keepAlive?(busy: boolean): void;
}

function spawn(script: string, onDeath: (why?: string) => void): Thread {
  if (node) {
    // Flags that suit only the main script, such as --input-type, would break the worker's.
    const worker = new (node("worker_threads").Worker)(new URL(script), { execArgv: [] });
    worker.on("error", (error) => onDeath(messageOf(error))).on("exit", () => onDeath());
    return {
      endpoint: {
        postMessage: (message, moved) => worker.postMessage(message, moved as never),
        addEventListener: (_, listener) =>
          worker.on("message", (data) => (listener as EventListener)({ data } as MessageEvent)),
        removeEventListener() {},
      },
      terminate: () => worker.terminate(),
      keepAlive: (busy) => (busy ? worker.ref() : worker.unref()),
    };
  }
  const address = workerAddress(script);
  const worker = new Worker(address, { type: "module", name: "netling" });
  worker.onerror = (event) => {
    event.preventDefault();
    onDeath(event.message);
  };
  worker.onmessageerror = () => onDeath("a message could not be read");
  return {
    endpoint: worker,
    terminate() {
      worker.terminate();
      URL.revokeObjectURL(address);
    },
  };
}

/** One worker. When it dies, for whatever reason, every call to it fails and none hangs. */
export class Connection {
  /** What the worker holds or is building, by id. */
  readonly objects = new Map<number, Promise<unknown>>();
  /** Set once the worker is gone. */
  failure?: NetlingError;
  private readonly waiting = new Set<(error: NetlingError) => void>();
  private readonly thread: Thread;
  private readonly service: Remote<Service>;
  private started = false;

  constructor(script: string) {
    const describe = (why?: string) => {
      const detail = why ? ` (${why})` : "";
      const [event, remedy] = this.started
        ? ["stopped", "Data and models are safe; start the run again."]
        : [
            "did not start",
            `Check that ${script} can be downloaded, and that no content security policy forbids it.`,
          ];
      return refusal("engine-failed", `Netling's worker ${event}${detail}.`, remedy);
    };
    try {
      this.thread = spawn(script, (why) => this.close(describe(why)));
    } catch (error) {
      throw describe(messageOf(error));
    }
    this.service = wrap(this.thread.endpoint);
    this.thread.endpoint.addEventListener("message", (event) => {
      const { about, news } = (event as MessageEvent<Notice>).data;
      listeners.get(about)?.deref()?.(news as never);
    });
    this.onSilence = () => this.close(describe());
    connections.add(this);
  }

  private readonly onSilence: () => void;

  async start(setup: Setup): Promise<void> {
    const lock = await this.ask((service) => service.start(setup));
    this.started = true;
    // A browser gives no event when a worker is ended, but it does free the worker's locks.
    if (lock) navigator.locks.request(lock, this.onSilence).catch(() => {});
  }

  ask<Value>(question: (service: Remote<Service>) => Promise<Reply<Value>>): Promise<Value> {
    if (this.failure) return Promise.reject(this.failure);
    return new Promise((resolve, reject) => {
      const answer = (reply: Reply<Value>) => {
        this.waiting.delete(reject);
        this.thread.keepAlive?.(this.waiting.size > 0);
        if ("value" in reply) return resolve(reply.value);
        const error = errorFrom(reply.error);
        if (reply.error.fatal) this.close(error);
        reject(error);
      };
      this.waiting.add(reject);
      this.thread.keepAlive?.(true);
      // A call fails in this way only when its arguments cannot be sent.
      question(this.service).then(answer, (error) =>
        answer({ error: { code: "bad-argument", message: messageOf(error), fatal: false } }),
      );
    });
  }

  /** Frees what the worker holds under an id, or stops its download. */
  release(id: number): void {
    this.objects.delete(id);
    this.ask((service) => service.release(id)).catch(() => {});
  }

  close(failure = new NetlingError("engine-failed", "The engine was restarted.")): void {
    if (this.failure) return;
    this.failure = failure;
    connections.delete(this);
    this.thread.terminate();
    this.objects.clear();
    for (const reject of this.waiting) reject(failure);
    this.waiting.clear();
  }
}
