import { NetlingError } from "../errors.ts";
import type { Kinds } from "../worker/service.ts";
import { type Connection, connections, listeners } from "./connection.ts";
import { homeWorker } from "./engine.ts";

type Method<Held, Name extends keyof Held> = Extract<Held[Name], (...args: never) => unknown>;
type Answer<Held, Name extends keyof Held> = Awaited<ReturnType<Method<Held, Name>>>;
type Eventually<Values> = { [At in keyof Values]: Values[At] | Promise<Values[At]> };
export type Caller<Held> = <Name extends keyof Held & string>(
  method: Name,
  ...values: Eventually<Parameters<Method<Held, Name>>>
) => Promise<Answer<Held, Name>>;
export type Session<Held> = <Value>(work: (call: Caller<Held>) => Promise<Value>) => Promise<Value>;
type Description<Kind extends keyof Kinds> = ReturnType<Kinds[Kind]["held"]["describe"]>;

let lastId = 0;
export const newId = () => ++lastId;

function releaseEverywhere(id: number): void {
  listeners.delete(id);
  for (const connection of connections) if (connection.objects.has(id)) connection.release(id);
}

let forgotten: FinalizationRegistry<number> | undefined;

/**
 * A data set, model or run that lives in a worker. It knows how to build itself, so it can appear
 * in a helper, or in a new worker after a crash. It is freed when disposed or garbage-collected.
 */
export class Resource<Kind extends keyof Kinds, Held = Kinds[Kind]["held"]> {
  readonly id = newId();
  private users = 0;
  private disposed = false;
  private earlierCalls?: Promise<void>;
  /**
   * The collector cannot see a worker's memory, so a small handle would wait long for it. An
   * untouched buffer of the same size takes no real memory, and makes the collector come.
   */
  ballast?: ArrayBuffer;

  constructor(
    private readonly kind: Kind,
    private readonly arguments_: (worker: Connection) => Promise<Kinds[Kind]["arguments"]>,
    private onNews?: (news: never) => void,
  ) {
    if (onNews) listeners.set(this.id, new WeakRef(onNews));
    forgotten ??= new FinalizationRegistry(releaseEverywhere);
    forgotten.register(this, this.id, this);
  }

  /** Builds it in a worker, unless it is there already, and gives its description. */
  on(worker: Connection): Promise<Description<Kind>> {
    return this.keepFor(() => {
      let built = worker.objects.get(this.id);
      if (!built) {
        built = this.build(worker);
        worker.objects.set(this.id, built);
        built.catch(() => worker.objects.delete(this.id));
      }
      return built as Promise<Description<Kind>>;
    });
  }

  private async build(worker: Connection) {
    const values = await this.arguments_(worker);
    const { description, bytes } = await worker.ask((service) =>
      service.create(this.id, this.kind, values),
    );
    this.ballast ??= new ArrayBuffer(Math.min(bytes, 1 << 27));
    return description;
  }

  /** Begins some work with it, which `dispose` refuses. Work that has begun may finish. */
  use<Value>(work: () => Value): Promise<Awaited<Value>> {
    return this.keepFor(work, this.disposed);
  }

  private async keepFor<Value>(
    work: () => Value,
    gone = this.disposed && this.users === 0,
  ): Promise<Awaited<Value>> {
    if (gone)
      throw new NetlingError("disposed", `This ${this.kind} was disposed, and cannot be used.`);
    this.users++;
    try {
      return await work();
    } finally {
      if (--this.users === 0 && this.disposed) this.dispose();
    }
  }

  /**
   * For work that has begun, calls the methods of its copy in one worker: the home worker by
   * default. Calls go in the order in which they were made, even if one waits for an argument.
   */
  caller(given?: Connection): Caller<Held> {
    const holder = async () => {
      const worker = given ?? (await homeWorker());
      await this.on(worker);
      return worker;
    };
    const call = async (method: string, ...pending: unknown[]) => {
      const ready = Promise.all([holder(), Promise.all(pending)]);
      this.earlierCalls = Promise.allSettled([this.earlierCalls, ready]).then(() => {});
      await this.earlierCalls;
      const [worker, values] = await ready;
      return worker.ask((service) => service.call(this.id, method, values));
    };
    return call as Caller<Held>;
  }

  /** Begins work that makes such calls. */
  session<Value>(work: (call: Caller<Held>) => Promise<Value>, given?: Connection): Promise<Value> {
    return this.use(() => work(this.caller(given)));
  }

  readonly call: Caller<Held> = (method, ...values) =>
    this.session((call) => call(method, ...values));

  stopListening(): void {
    if (this.onNews) listeners.delete(this.id);
    this.onNews = undefined;
  }

  dispose(): void {
    this.disposed = true;
    if (this.users > 0) return;
    this.ballast = undefined;
    forgotten?.unregister(this);
    releaseEverywhere(this.id);
  }
}
