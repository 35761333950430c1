import type { ErrorCode } from "../../bindings/types/errors.ts";

/** Every refusal and fault. Its message says what arrived, what was expected and what to do. */
export class NetlingError extends Error {
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.name = code === "aborted" ? "AbortError" : "NetlingError";
    this.code = code;
  }
}

export function messageOf(error: unknown): string {
  return (error as Error | undefined)?.message ?? String(error);
}
