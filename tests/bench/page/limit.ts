// Runs in the page: how many multiply-adds this processor does through WebAssembly's SIMD.

/** Runs limit.cpp's loop for half a second, and posts the best rate of its calls in FLOP/s. */
const workerSource = `onmessage = async ({ data: module }) => {
  const { exports } = await WebAssembly.instantiate(module);
  const [begin, rates] = [performance.now(), []];
  while (performance.now() - begin < 500) {
    const start = performance.now();
    const flops = exports.multiply_add(8e6, 0.5, 1, rates.length % 2);
    rates.push((1000 * flops) / (performance.now() - start));
  }
  postMessage(Math.max(...rates));
};`;

/** FLOP/s on `threads` threads at once, or 0 when the browser cannot run that binary. */
export async function limit(binary: string, threads: number): Promise<number> {
  const bytes = await (await fetch(binary)).arrayBuffer();
  if (!WebAssembly.validate(bytes)) return 0;
  const module = await WebAssembly.compile(bytes);
  const script = URL.createObjectURL(new Blob([workerSource], { type: "text/javascript" }));
  const rates = await Promise.all(
    Array.from({ length: threads }, async () => {
      const worker = new Worker(script);
      worker.postMessage(module);
      const { data } = await new Promise<MessageEvent<number>>((resolve, reject) => {
        worker.onmessage = resolve;
        worker.onerror = reject;
      });
      worker.terminate();
      return data;
    }),
  );
  return rates.reduce((sum, rate) => sum + rate);
}
