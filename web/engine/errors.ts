import type { ErrorCode, ErrorDetails } from "../../bindings/types/errors.ts";

type Options = ErrorOptions & Pick<ErrorDetails, "path" | "remedy">;

/** Every refusal and fault. Its message says what arrived, what was expected and what to do. */
export class NetlingError extends Error implements ErrorDetails {
  readonly code: ErrorCode;
  /** The setting to change, such as `layers[2].units` or `options.separator`. */
  readonly path?: string;
  /** What to do. It is how the message ends. */
  readonly remedy?: string;

  constructor(code: ErrorCode, message: string, options?: Options) {
    super(message, options);
    this.name = code === "aborted" ? "AbortError" : "NetlingError";
    this.code = code;
    this.path = options?.path;
    this.remedy = options?.remedy;
  }
}

/** An error whose message is `problem remedy`. A `path` names the setting that would help. */
export function refusal(code: ErrorCode, problem: string, remedy?: string, path?: string) {
  return new NetlingError(code, remedy ? `${problem} ${remedy}` : problem, { path, remedy });
}

/** An error passes between threads as its details. */
export function detailsOf({ code, message, path, remedy }: ErrorDetails): ErrorDetails {
  return { code, message, path, remedy };
}

export function errorFrom(details: ErrorDetails): NetlingError {
  return new NetlingError(details.code, details.message, details);
}

export function messageOf(error: unknown): string {
  return (error as Error | undefined)?.message ?? String(error);
}
