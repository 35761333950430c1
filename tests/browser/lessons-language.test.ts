// The lessons on language.
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { expectSound, expectStated, runOf, stated, train, useLessons } from "../support/lessons.ts";

const { open } = useLessons();

async function signatureOf(page: Page, id: string) {
  const signature = await (await runOf(page, id)).evaluate((run) => run.signature);
  return {
    ...signature,
    count: signature.layers.reduce((sum, { parameters }) => sum + parameters, 0),
  };
}

test("names: the counts, the vowels that gather, and what a memory gains", async () => {
  const page = await open("names");
  const { rows, alphabet, counts } = await (await runOf(page, "counting")).evaluate(
    async ({ data }) => {
      const { alphabet, counts } = await data.pairs();
      return { rows: data.rows, alphabet, counts: [...counts] };
    },
  );
  const share = (first: string, second: string) => {
    const row = counts.slice(alphabet.indexOf(first) * alphabet.length).slice(0, alphabet.length);
    return (row[alphabet.indexOf(second)] ?? NaN) / row.reduce((sum, count) => sum + count);
  };
  await expectStated(page, "name-count", rows);
  await expectStated(page, "alphabet", alphabet.length);
  await expectStated(page, "table-rows", alphabet.length ** 5);
  await expectStated(page, "q-then-u", share("q", "u"), 0.005);
  await expectStated(page, "a-then-end", share("a", "\n"), 0.005);

  const { validation } = await train(page, "pairs");
  await expectStated(
    page,
    "characters-perplexity",
    validation?.counting?.characters.perplexity,
    0.5,
  );
  await expectStated(page, "pairs-perplexity", validation?.counting?.pairs.perplexity, 0.5);
  await expectStated(page, "small-perplexity", validation?.perplexity, 0.6);
  const neighbours = await (await runOf(page, "pairs")).evaluate(async (run) => {
    const { characters, values } = await run.embeddings();
    const along = (letter: string, axis: number) =>
      values[2 * characters.indexOf(letter) + axis] ?? NaN;
    const far = (letter: string) =>
      Math.hypot(...[0, 1].map((axis) => along(letter, axis) - along("e", axis)));
    return characters.toSorted((a, b) => far(a) - far(b)).slice(0, 6);
  });
  expect(neighbours).toEqual(expect.arrayContaining([..."aeo"]));

  await expectStated(
    page,
    "memory-perplexity",
    (await train(page, "memory")).validation?.perplexity,
    0.5,
  );
  await expectStated(page, "memory-parameters", (await signatureOf(page, "memory")).count);
  const [next] = await (await runOf(page, "memory")).evaluate((run) => run.nextCharacter("chris"));
  expect(next?.character).toBe(await page.locator("#after-chris").innerText());
  await expectSound(page);
});

test("attention: the GPT beats counting, and its first block looks close by", async () => {
  const page = await open("attention");
  const { validation } = await train(page, "gpt");
  await expectStated(page, "perplexity", validation?.perplexity, 0.5);
  await expectStated(page, "pairs-perplexity", validation?.counting?.pairs.perplexity, 0.5);
  const { count, context } = await signatureOf(page, "gpt");
  await expectStated(page, "parameters", count, 1000);
  await expectStated(page, "context", context);

  const text = (await page.locator("netling-attention[for]").getAttribute("text")) ?? "";
  // For each head, the share of its attention on the last four characters, past the first few.
  const nearby = await (await runOf(page, "gpt")).evaluate(async (run, text) => {
    const side = text.length;
    const isNear = (at: number) => at >= 8 * side && Math.floor(at / side) - (at % side) < 4;
    return (await run.attention(text)).heads.map(
      ({ weights }) =>
        weights.reduce((sum, weight, at) => (isNear(at) ? sum + weight : sum), 0) / (side - 8),
    );
  }, text);
  const heads = await stated(page, "heads");
  await expectStated(page, "blocks", nearby.length / heads);
  const mean = (shares: number[]) => shares.reduce((sum, share) => sum + share) / shares.length;
  await expectStated(page, "nearby", mean(nearby.slice(0, heads)), 0.12);
  await expectSound(page);
});
