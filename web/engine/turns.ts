// Shares this thread between runs and incoming calls.
import { node } from "./host.ts";

const waiting: (() => void)[] = [];

function giveTurn(): void {
  waiting.shift()?.();
  if (waiting.length > 0) later();
}

// A timer would wait for 4 ms. These come back at once, after any call that has arrived.
function immediate(): () => void {
  if (node) return () => setImmediate(giveTurn);
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = giveTurn;
  return () => port2.postMessage(0);
}
const later = immediate();

/** Resolves once everyone who asked earlier has had a turn. When nobody waits, nothing runs. */
export function turn(): Promise<void> {
  return new Promise((resolve) => {
    if (waiting.push(resolve) === 1) later();
  });
}
