// Lets Node's workers come as far as measuring pictures: each is 64 pixels a side.
Object.assign(globalThis, {
  OffscreenCanvas: class {},
  createImageBitmap: async () => ({ width: 64, height: 64, close() {} }),
});
