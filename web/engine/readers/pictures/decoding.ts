// Decodes pictures several at a time, within a bound on the pixels that are in memory together.
import type { PictureFrame, PictureSize } from "../../../../bindings/types/data.ts";
import { node } from "../../host.ts";
import type { Picture } from "../../protocol.ts";
import { browserDecoder } from "./browser.ts";
import { type Decoded, type Decoder, ofPixels } from "./decoder.ts";
import type { Loss } from "./losses.ts";
import { nodeDecoder } from "./node.ts";
import { Quota } from "./quota.ts";
import { openSmallPng } from "./small-png.ts";

const picturesAtOnce = 8;
/** Four phone photos, of 48 MB each. */
const pixelsAtOnce = 50e6;

interface Options {
  frame?: PictureFrame;
  onProgress?(share: number): void;
}

export class Decoding {
  private readonly quota = new Quota(pixelsAtOnce);
  private decoder?: Decoder;

  constructor(
    /** Throws for a size past the limits. */
    private readonly checkSize: (size: PictureSize) => void,
    private readonly signal?: AbortSignal,
  ) {}

  /** Lends `use` each picture that can be decoded, in any order. Gives the losses by place. */
  async each(
    pictures: Picture[],
    use: (picture: Decoded, place: number) => void,
    { frame, onProgress }: Options = {},
  ): Promise<(Loss | undefined)[]> {
    const losses: (Loss | undefined)[] = [];
    const waiting = [...pictures.entries()].reverse();
    let done = 0;
    const work = async () => {
      for (let next = waiting.pop(); next; next = waiting.pop()) {
        const [place, picture] = next;
        this.signal?.throwIfAborted();
        losses[place] = await this.one(picture, (decoded) => use(decoded, place), frame);
        onProgress?.(++done / pictures.length);
      }
    };
    // After a failure the others begin no more.
    await Promise.all(Array.from({ length: picturesAtOnce }, work)).finally(() =>
      waiting.splice(0),
    );
    return losses;
  }

  private async open({ content, name }: Picture, frame?: PictureFrame) {
    if (typeof content === "object" && "data" in content) return ofPixels(content);
    // A model that stretches needs the browser's own scaling.
    const small = frame?.fit !== "stretch" && (await openSmallPng(content, name));
    if (small) return small;
    this.decoder ??= node ? nodeDecoder() : browserDecoder();
    return this.decoder.open(content).catch(() => undefined);
  }

  private async one(picture: Picture, use: (picture: Decoded) => void, frame?: PictureFrame) {
    const opened = await this.open(picture, frame);
    if (!opened) return { picture };
    const { size } = opened;
    const refused = size && this.refusalOf(picture, size);
    if (refused) return refused;
    return this.quota.use(size ? size.width * size.height : 0, async () => {
      const decoded = await opened.decode(frame).catch(() => undefined);
      if (!decoded) return { picture };
      try {
        return this.refusalOf(picture, decoded) ?? void use(decoded);
      } finally {
        decoded.close?.();
      }
    });
  }

  private refusalOf(picture: Picture, { width, height }: PictureSize): Loss | undefined {
    if (!(width > 0 && height > 0)) return { picture };
    try {
      return void this.checkSize({ width, height });
    } catch (error) {
      return { picture, refusal: error as Error };
    }
  }
}
