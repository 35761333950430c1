/** While a button is held, this many pictures are taken each second. */
const picturesPerSecond = 6;

/** The square in the middle of what a camera sees, which is what its viewfinder shows. */
async function takePicture(video: HTMLVideoElement): Promise<File | undefined> {
  const { videoWidth, videoHeight } = video;
  const side = Math.min(videoWidth, videoHeight);
  if (side === 0) return undefined;
  const canvas = new OffscreenCanvas(side, side);
  const [left, top] = [(side - videoWidth) >> 1, (side - videoHeight) >> 1];
  canvas.getContext("2d")?.drawImage(video, left, top);
  const type = "image/jpeg";
  return new File([await canvas.convertToBlob({ type, quality: 0.9 })], "camera.jpg", { type });
}

/** Takes one picture at once, and more until it is stopped. */
export class Recorder {
  readonly #timer: ReturnType<typeof setInterval>;
  #taken: Promise<unknown> = Promise.resolve();

  constructor(video: HTMLVideoElement, keep: (picture: File) => void) {
    const take = () => {
      const picture = takePicture(video).catch(() => undefined);
      this.#taken = this.#taken.then(() => picture).then((file) => file && keep(file));
    };
    take();
    this.#timer = setInterval(take, 1000 / picturesPerSecond);
  }

  /** Resolves when every picture has been handed over. */
  async stop(): Promise<void> {
    clearInterval(this.#timer);
    await this.#taken;
  }
}
