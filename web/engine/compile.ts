import { concatenate } from "./bytes.ts";
import { messageOf, refusal } from "./errors.ts";
import { open } from "./host.ts";

/** Refuses a download that is not WebAssembly, whatever type the server gave it. */
function checkWasm(address: string, bytes: Uint8Array<ArrayBuffer>) {
  if (bytes[0] === 0 && bytes[1] === 0x61) return bytes;
  throw refusal(
    "download-failed",
    `${address} is not WebAssembly: the server sent something else, such as an HTML page.`,
    "Check that Netling's engine folder was uploaded whole.",
  );
}

/** Downloads and compiles a WebAssembly file. */
export async function compile(address: string): Promise<WebAssembly.Module> {
  const chunks: Uint8Array[] = [];
  for await (const chunk of (await open(address)).chunks) chunks.push(chunk);
  return WebAssembly.compile(checkWasm(address, concatenate(chunks))).catch((error) => {
    throw refusal(
      "engine-failed",
      `${address} did not compile (${messageOf(error)}).`,
      "The file must be whole, and a content security policy must allow 'wasm-unsafe-eval'.",
    );
  });
}
