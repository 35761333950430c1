// The address of every file that is fetched at run time, relative to dist/. Each is spelled out in
// a `new URL(…, import.meta.url)` of its own, because that is what a site's bundler looks for: it
// copies the file and rewrites the address. So each script here is one file that imports no other.

/** Before version 8, Vite's development server moves a package's scripts away from its files. */
function at({ href }: URL): string {
  return href.replace("/node_modules/.vite/deps/", "/node_modules/netling/dist/");
}

export function scriptFiles() {
  return {
    worker: at(new URL("./engine/worker.js", import.meta.url)),
    formats: at(new URL("./engine/formats.js", import.meta.url)),
    text: at(new URL("./engine/text.js", import.meta.url)),
    zip: at(new URL("./engine/zip.js", import.meta.url)),
    pictures: at(new URL("./engine/pictures.js", import.meta.url)),
    workbook: at(new URL("./engine/workbook.js", import.meta.url)),
  };
}

export function binaryFiles() {
  return {
    plain: {
      wasm: at(new URL("./engine/plain.wasm", import.meta.url)),
      glue: at(new URL("./engine/plain.js", import.meta.url)),
    },
    relaxed: {
      wasm: at(new URL("./engine/relaxed.wasm", import.meta.url)),
      glue: at(new URL("./engine/relaxed.js", import.meta.url)),
    },
    "plain-lean": {
      wasm: at(new URL("./engine/plain-lean.wasm", import.meta.url)),
      glue: at(new URL("./engine/plain-lean.js", import.meta.url)),
    },
    "relaxed-lean": {
      wasm: at(new URL("./engine/relaxed-lean.wasm", import.meta.url)),
      glue: at(new URL("./engine/relaxed-lean.js", import.meta.url)),
    },
    "plain-threads": {
      wasm: at(new URL("./engine/plain-threads.wasm", import.meta.url)),
      glue: at(new URL("./engine/plain-threads.js", import.meta.url)),
    },
    "relaxed-threads": {
      wasm: at(new URL("./engine/relaxed-threads.wasm", import.meta.url)),
      glue: at(new URL("./engine/relaxed-threads.js", import.meta.url)),
    },
  };
}

export function dataFiles() {
  return {
    penguins: at(new URL("./data/penguins.csv", import.meta.url)),
    names: at(new URL("./data/names.txt", import.meta.url)),
    book: at(new URL("./data/moby-dick.txt.gz", import.meta.url)),
    mnistTrainImages: at(new URL("./data/mnist-train-images.gz", import.meta.url)),
    mnistTrainLabels: at(new URL("./data/mnist-train-labels.gz", import.meta.url)),
    mnistTestImages: at(new URL("./data/mnist-test-images.gz", import.meta.url)),
    mnistTestLabels: at(new URL("./data/mnist-test-labels.gz", import.meta.url)),
  };
}
