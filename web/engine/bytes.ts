export function concatenate(chunks: Uint8Array[]): Uint8Array<ArrayBuffer> {
  const whole = new Uint8Array(chunks.reduce((size, chunk) => size + chunk.length, 0));
  let offset = 0;
  for (const chunk of chunks) {
    whole.set(chunk, offset);
    offset += chunk.length;
  }
  return whole;
}

/** Whether a mark stands at `start`. Each of its characters is one byte, and a `?` is any. */
export function startsWith(bytes: Uint8Array, mark: string, start = 0): boolean {
  for (let i = 0; i < mark.length; i++) {
    if (bytes[start + i] !== mark.charCodeAt(i) && mark[i] !== "?") return false;
  }
  return true;
}

export const pngMark = "\x89PNG";
