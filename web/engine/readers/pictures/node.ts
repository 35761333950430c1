// Decodes under Node with sharp, an optional dependency.
import type Sharp from "sharp";
import { messageOf, refusal } from "../../errors.ts";
import { node } from "../../host.ts";
import { type Decoder, inMemory } from "./decoder.ts";

function loadSharp(): typeof Sharp {
  try {
    return node?.("module").createRequire(import.meta.url)("sharp");
  } catch (error) {
    throw refusal(
      "unsupported",
      `Node needs the package sharp to decode them (${messageOf(error).split("\n")[0]}).`,
      "Run npm install sharp.",
    );
  }
}

/** Inks as browsers and Pillow show them, where sharp would assume a printer's profile. */
function withoutInks(cmyk: Uint8Array): Uint8Array {
  for (let at = 0; at < cmyk.length; at += 4) {
    const light = 255 - (cmyk[at + 3] as number);
    for (let ink = at; ink < at + 3; ink++)
      cmyk[ink] = ((255 - (cmyk[ink] as number)) * light) / 255;
    cmyk[at + 3] = 255;
  }
  return cmyk;
}

export function nodeDecoder(): Decoder {
  const sharp = loadSharp();
  return {
    async open(content) {
      const input = content instanceof Blob ? await content.arrayBuffer() : content;
      const image = sharp(input as string | Uint8Array, {
        autoOrient: true,
        ignoreIcc: true,
        // Browsers pass over the small faults that many cameras write.
        failOn: "truncated",
        limitInputPixels: false, // The core has its own limit.
      });
      const { width, height, space, hasAlpha } = await image.metadata();
      const hasInks = space === "cmyk" && !hasAlpha;
      if (hasInks) image.pipelineColourspace("cmyk");
      return {
        size: { width, height },
        async decode() {
          const { data, info } = await image
            .toColourspace(hasInks ? "cmyk" : "srgb")
            .raw()
            .toBuffer({ resolveWithObject: true });
          return inMemory(hasInks ? withoutInks(data) : data, info, info.channels);
        },
      };
    },
  };
}
