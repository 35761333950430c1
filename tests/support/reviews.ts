// A made-up table whose signal is in its words, and in a category of many values.

import { Random } from "../../datasets/random.ts";

const praise = [
  "superb",
  "très agréable",
  "ОТЛИЧНО",
  "非常好吃",
  "おいしかった",
  "맛있어요",
  "ดีมาก",
  "😀",
];
const blame = [
  "awful",
  "dégoûtant",
  "ΑΠΑΙΣΙΟΣ",
  "太难吃了",
  "まずかった",
  "별로예요",
  "Straße!!",
  "👎",
];
const filler = "the soup was served at table 12 for $4.50, and I'd say it's what we had".split(" ");

/** `liked` follows from the review's one telling word, and `tip` from that and the `shop`. */
export function reviews(count: number, seed = 1) {
  const random = new Random(seed);
  return Array.from({ length: count }, (_, row) => {
    const liked = random.uniform() < 0.5;
    const words = Array.from({ length: 5 + (row % 4) }, () => random.pick(filler));
    words.splice(row % 5, 0, random.pick(liked ? praise : blame));
    const shop = Math.floor(12 * random.uniform());
    return {
      guests: 1 + (row % 6) / 2,
      review: row % 25 === 0 ? null : words.join(" "),
      shop: row % 20 === 1 ? null : `Shop ${shop}`,
      liked: liked ? "yes" : "no",
      tip: (liked ? 5.5 : 1.5) + ((shop * 7) % 5),
    };
  });
}
