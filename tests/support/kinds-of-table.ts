// Kinds of made-up table, each with what the defaults must make of it. The tests try two of each,
// and `npm run bench -- --defaults` many.
import type * as Netling from "netling";
import { Random, rounded } from "../../datasets/random.ts";

type Row = Record<string, string | number>;

export interface KindOfTable {
  name: string;
  rows(random: Random): Row[];
  /** Of the plan, or with `scores`, of the report after training. */
  planned?(plan: Netling.Plan): boolean;
  scores?(report: Netling.Report): boolean;
}

export async function isJudgedRight(netling: typeof Netling, kind: KindOfTable, seed: number) {
  const data = await netling.loadData(kind.rows(new Random(seed * 7919)));
  // A stated optimiser spares a plan the trial of several networks.
  const quick = { target: "y", optimizer: { type: "adam" } } as const;
  const isRight =
    (!kind.planned || kind.planned(await netling.plan(data, quick))) &&
    (!kind.scores || kind.scores((await netling.train(data, { target: "y" })).report));
  data.dispose();
  return isRight;
}

const times = <Item>(count: number, make: (index: number) => Item) =>
  Array.from({ length: count }, (_, index) => make(index));
const whole = (random: Random, low: number, high: number) =>
  Math.floor(random.uniform(low, high + 1));
const noise = (random: Random, deviation = 1) => rounded(random.normal(0, deviation), 3);
const coin = (random: Random) => random.pick(["yes", "no"]);
const word = (random: Random) => times(7, () => random.pick([..."abcdefghijklmnop"])).join("");
const day = (days: number) => new Date(Date.UTC(2015, 0, 1 + days)).toISOString().slice(0, 10);
const month = (months: number) => new Date(Date.UTC(2010, months)).toISOString().slice(0, 7);
const named = (prefix: string, values: number[]) =>
  Object.fromEntries(values.map((value, index) => [prefix + index, value]));

export function shuffled<Item>(random: Random, items: Item[]): Item[] {
  const keyed = items.map((item) => ({ item, key: random.uniform() }));
  return keyed.sort((a, b) => a.key - b.key).map(({ item }) => item);
}

/** Rows whose target is the effect of one of `count` values, plus an input and noise. */
function withEffects(random: Random, column: string, count: number, value: () => string | number) {
  const levels = times(count, () => ({ value: value(), effect: noise(random, 2) }));
  return times(count * Math.max(whole(random, 8, 14), Math.ceil(600 / count)), () => {
    const [{ value, effect }, x] = [random.pick(levels), noise(random)];
    return { [column]: value, x, y: rounded(effect + x + noise(random), 2) };
  });
}

/** Several measures of each subject, whose label is a toss of a coin. */
function subjects(random: Random, id: (subject: number, visit: number) => Row, spread = 0.05) {
  const [visits, width] = [whole(random, 3, 12), whole(random, 3, 10)];
  return times(whole(random, 50, 120), (subject) => {
    const [centre, y] = [times(width, () => noise(random)), coin(random)];
    return times(visits, (visit) => ({
      ...id(subject, visit),
      ...named(
        "m",
        centre.map((value) => rounded(value + noise(random, spread), 3)),
      ),
      y,
    }));
  }).flat();
}

/** Rows with labels at random, of which a tenth come several times. */
function withCopies(random: Random, inputs: () => Row) {
  const rows = times(whole(random, 300, 900), () => ({ ...inputs(), y: coin(random) }));
  const copied = rows.flatMap((row, at) => times(at % 10 ? 1 : whole(random, 2, 10), () => row));
  return shuffled(random, copied);
}

/** Answers from 1 to 5, which all follow one opinion as closely as `agreement` says. */
function answers(random: Random, count: number, agreement: number) {
  const opinion = random.normal(0, agreement);
  const answer = () =>
    Math.min(5, Math.max(1, Math.round(3 + opinion + random.normal(0, 1.5 - agreement))));
  return named("q", times(count, answer));
}

function walk(random: Random, count: number, row: (index: number, level: number) => Row) {
  let level = 0;
  return times(count, (index) => {
    level += noise(random);
    return row(index, rounded(level, 2));
  });
}

const column = (plan: Netling.Plan, name: string) => plan.columns.find((one) => one.name === name);
const reads = (name: string, type: string) => (plan: Netling.Plan) =>
  column(plan, name)?.used === true && column(plan, name)?.type === type && isAtRandom(plan);
const leavesOut = (name: string) => (plan: Netling.Plan) => column(plan, name)?.used === false;
const says = (words: RegExp) => (said: { notes: string[] }) => words.test(said.notes.join("\n"));
const isGrouped = ({ recipe }: Netling.Plan) => recipe.split?.group !== false;
const isByTime = (name: string) => (plan: Netling.Plan) =>
  plan.recipe.split?.time === name && column(plan, name)?.used === true;
const isAtRandom = (plan: Netling.Plan) => !isGrouped(plan) && plan.recipe.split?.time === false;
const isUneventful = (plan: Netling.Plan) =>
  isAtRandom(plan) && !says(/leak|far|name things/)(plan);
const reaches = (least: number) => (report: Netling.Report) =>
  (report.test?.[report.headline] ?? 0) > least;
const guesses = says(/no better than/);

const signals: KindOfTable[] = [
  {
    name: "far inputs: the event itself",
    rows: (random) =>
      times(3000, () => {
        const attack = random.chance(0.012);
        const tries = attack ? whole(random, 200, 9000) : whole(random, 0, 4);
        return { tries, b: noise(random), y: attack ? "attack" : "ok" };
      }),
    scores: reaches(0.95),
  },
  {
    name: "far inputs: the event, beside ordinary values that matter too",
    rows: (random) =>
      times(2000, (row) => {
        const x = noise(random);
        return row % 70
          ? { x, y: x > 0 ? "high" : "low" }
          : { x: whole(random, 1e4, 1e6), y: "low" };
      }),
    scores: reaches(0.99),
  },
  {
    name: "far inputs: the target grows with them",
    rows: (random) =>
      times(1500, (row) => {
        const size = row % 75 ? random.uniform(1, 5) : random.uniform(300, 900);
        return {
          size: rounded(size, 2),
          b: noise(random),
          y: rounded(3 * size + noise(random), 2),
        };
      }),
    scores: (report) => (report.train.r2 ?? 0) > 0.9,
  },
  {
    name: "far inputs: slips",
    rows: (random) =>
      times(1000, (row) => {
        const x = noise(random);
        return { x: row % 150 ? x : 1000 * Math.abs(x) + 500, y: rounded(x + noise(random), 2) };
      }),
    planned: (plan) => isUneventful(plan) && says(/Wild values/)(plan),
  },
  {
    name: "far targets: an input tells them",
    rows: (random) =>
      times(3000, (row) => ({
        flood: row % 200 ? "no" : "yes",
        x: noise(random),
        y: row % 200 ? rounded(random.uniform(0, 100), 1) : 50_000,
      })),
    scores: (report) => (report.train.r2 ?? 0) > 0.9,
  },
  {
    name: "far targets: slips",
    rows: (random) =>
      times(1000, (row) => {
        const x = noise(random);
        return { x, b: noise(random), y: row % 200 ? rounded(x + noise(random), 2) : 5000 };
      }),
    planned: (plan) => isUneventful(plan) && says(/Wild values/)(plan),
  },
  {
    name: "categories: over a thousand that matter",
    rows: (random) => withEffects(random, "town", whole(random, 1100, 1600), () => word(random)),
    // At best 5 / 6, with every town's effect known.
    scores: reaches(0.65),
  },
  {
    name: "categories: three rows of each",
    rows: (random) => {
      const makers = times(500, () => ({ maker: word(random), effect: noise(random, 2) }));
      return times(1800, () => random.pick(makers)).map(({ maker, effect }) => ({
        maker,
        x: noise(random),
        y: rounded(effect + noise(random), 2),
      }));
    },
    planned: reads("maker", "category"),
  },
  {
    name: "categories: surnames that say nothing",
    rows: (random) => {
      const names = times(500, () => word(random));
      return times(1500, () => ({
        surname: random.pick(names),
        x: noise(random),
        y: coin(random),
      }));
    },
    planned: (plan) => leavesOut("surname")(plan) && isUneventful(plan),
  },
  {
    name: "categories: letter case that matters",
    rows: (random) =>
      times(400, () => whole(random, 0, 2)).map((dose) => ({
        gene: ["AA", "Aa", "aa"][dose] ?? "",
        site: random.pick(["north", "North", "south", "SOUTH"]),
        y: rounded(dose + noise(random, 0.3), 2),
      })),
    planned: ({ inputNames }) => inputNames.length === 4 && inputNames.includes("gene=Aa"),
    scores: reaches(0.75),
  },
  {
    name: "codes: numbers in no order",
    rows: (random) =>
      withEffects(random, "district", whole(random, 15, 200), () => whole(random, 1e4, 9e4)),
    planned: reads("district", "category"),
  },
  {
    name: "codes: spelt like ids",
    rows: (random) => withEffects(random, "item", 60, () => `A${whole(random, 1e4, 9e4)}`),
    planned: reads("item", "category"),
  },
  {
    name: "codes: named like ids",
    rows: (random) => withEffects(random, "store_id", 40, () => whole(random, 1, 999)),
    planned: reads("store_id", "category"),
  },
  {
    name: "codes: a quantity is none",
    rows: (random) => {
      const [most, waves] = [whole(random, 10, 80), random.uniform(0.2, 1.5)];
      return times(whole(random, 300, 3000), () => {
        const [rooms, x] = [whole(random, 1, most), noise(random)];
        const y = 3 * Math.sin((2 * Math.PI * waves * rooms) / most) + x + noise(random);
        return { rooms, x, y: rounded(y, 2) };
      });
    },
    planned: reads("rooms", "number"),
  },
  {
    name: "codes: classes in the target",
    rows: (random) => {
      const width = whole(random, 2, 8);
      const centres = times(whole(random, 12, 60), () => times(width, () => noise(random, 5)));
      return times(1000, () => whole(random, 0, centres.length - 1)).map((y) => ({
        ...named(
          "m",
          (centres[y] ?? []).map((value) => rounded(value + noise(random), 2)),
        ),
        y,
      }));
    },
    planned: (plan) => plan.task === "classification" && isAtRandom(plan),
  },
  {
    name: "codes: a count in the target is none",
    rows: (random) => {
      const spread = random.uniform(0.3, 4);
      return times(whole(random, 200, 2000), () => times(4, () => noise(random))).map((x) => ({
        ...named("m", x),
        y: Math.round(15 + 3 * (x[0] ?? 0) + (x[1] ?? 0) ** 2 + noise(random, spread)),
      }));
    },
    planned: (plan) => plan.task === "regression",
  },
  {
    name: "ids: a first column of different whole numbers that the target follows",
    rows: (random) =>
      shuffled(
        random,
        times(whole(random, 50, 300), (at) => at + 1),
      ).map((practice, _, all) => ({
        practice,
        x: noise(random),
        y: rounded(practice / all.length + noise(random, 0.15), 3),
      })),
    planned: reads("practice", "number"),
  },
  {
    name: "ids: eight digits that the target follows",
    rows: (random) =>
      times(300, () => whole(random, 1e7, 9.9e7)).map((views) => ({
        views,
        x: noise(random),
        y: rounded(views / 2e7 + noise(random), 2),
      })),
    planned: reads("views", "number"),
  },
  {
    name: "ids: counters in a file that is sorted by the target",
    rows: (random) =>
      times(300, (row) => ({
        x: noise(random),
        ticket: 5001 + row,
        acct: 40_000_000 + 1000 * row + whole(random, 1, 99),
        y: row < 150 ? "a" : "b",
      })),
    planned: (plan) => leavesOut("ticket")(plan) && leavesOut("acct")(plan) && isAtRandom(plan),
  },
];

const splits: KindOfTable[] = [
  {
    name: "copies: among few-valued columns",
    rows: (random) => withCopies(random, () => answers(random, 12, 0)),
    planned: isGrouped,
  },
  {
    name: "copies: under different reference numbers",
    rows: (random) =>
      withCopies(random, () => ({ a: noise(random), b: whole(random, 1, 50) })).map((row) => ({
        entry: whole(random, 1e5, 9e6),
        ...row,
      })),
    planned: isGrouped,
  },
  {
    name: "copies: answers that are alike by chance",
    rows: (random) => {
      const [count, agreement] = [whole(random, 3, 14), random.uniform(0, 1)];
      return times(whole(random, 200, 3000), () => answers(random, count, agreement)).map(
        (row) => ({
          ...row,
          y: Object.values(row).reduce((a, b) => a + b) > 3 * count ? "yes" : "no",
        }),
      );
    },
    planned: isAtRandom,
  },
  {
    name: "subjects: at the start of an id",
    rows: (random) =>
      subjects(random, (subject, visit) => ({ file: `S-${subject}-t${visit}` }), 0.5),
    planned: isGrouped,
  },
  {
    name: "subjects: under any name",
    rows: (random) =>
      shuffled(
        random,
        subjects(random, (subject) => ({ cow: 100 + subject }), 0.4),
      ),
    planned: (plan) => plan.recipe.split?.group === "cow",
  },
  {
    name: "subjects: with no id",
    rows: (random) =>
      shuffled(
        random,
        subjects(random, () => ({}), 0.03),
      ),
    planned: isGrouped,
  },
  {
    name: "subjects: with no id, but columns that describe them",
    rows: (random) =>
      times(80, () => ({
        ...named(
          "d",
          times(3, () => whole(random, 20, 90)),
        ),
        y: coin(random),
      })).flatMap((subject) =>
        times(8, () => ({ a: noise(random), b: noise(random), ...subject })),
      ),
    planned: isGrouped,
  },
  {
    name: "subjects: tight classes and thin curves are none",
    rows: (random) => {
      const [classes, isCurve] = [whole(random, 2, 30), random.chance(0.5)];
      const centres = times(classes, () => [noise(random, 5), noise(random, 5)]);
      return times(whole(random, 200, 1500), (row) => {
        const [y, turn] = [row % classes, random.uniform(1, 10)];
        const angle = turn + (2 * Math.PI * y) / classes;
        const place = isCurve ? [turn * Math.cos(angle), turn * Math.sin(angle)] : centres[y];
        return {
          ...named(
            "m",
            (place ?? []).map((at) => rounded(at + noise(random, 0.02), 3)),
          ),
          y: `c${y}`,
        };
      });
    },
    planned: isAtRandom,
  },
  {
    name: "time: a random walk, in any order",
    rows: (random) =>
      shuffled(
        random,
        walk(random, whole(random, 60, 900), (at, y) => ({ date: day(at), x: noise(random), y })),
      ),
    planned: isByTime("date"),
  },
  {
    name: "time: Unix times and years",
    rows: (random) => {
      const [name, start, step] = random.pick([
        ["stamp", 1.7e9, 3607],
        ["ts", 1.6e12, 6e4],
        ["Year", 1900, 1],
      ] as const);
      return walk(random, 120, (at, y) => ({ [name]: start + step * at, x: noise(random), y }));
    },
    planned: (plan) => isByTime(plan.columns[0]?.name ?? "")(plan),
  },
  {
    name: "time: several shops, one after another",
    rows: (random) =>
      times(whole(random, 3, 30), (shop) => {
        const size = noise(random, 20);
        return walk(random, 150, (at, level) => ({
          store_id: shop,
          date: day(at),
          y: size + level,
        }));
      }).flat(),
    planned: (plan) => isByTime("date")(plan) && column(plan, "store_id")?.used === true,
  },
  {
    name: "time: being sorted is not enough",
    rows: (random) => {
      const perDay = whole(random, 1, 10);
      return times(whole(random, 40, 2000), () => noise(random)).map((x, row) => ({
        date: day(Math.floor(row / perDay)),
        x,
        y: rounded(x + noise(random), 2),
      }));
    },
    planned: isUneventful,
  },
  {
    name: "time: a birthday or a model year is none",
    rows: (random) =>
      times(500, () => [whole(random, -20_000, -5000), whole(random, 1990, 2020)] as const).map(
        ([born, year]) => ({
          date_of_birth: day(born),
          year,
          y: rounded(born / 1000 + year + noise(random), 1),
        }),
      ),
    planned: isAtRandom,
  },
  {
    name: "forecasts: a trend and a yearly cycle",
    rows: (random) => {
      const [slope, phase] = [random.uniform(-1, 2), random.uniform(0, 6)];
      return times(whole(random, 36, 150), (at) => ({
        month: month(at),
        y: rounded(
          300 + slope * at + 30 * Math.sin((Math.PI * at) / 6 + phase) + noise(random, 3),
          1,
        ),
      }));
    },
    scores: (report) => reaches(0.8)(report) && report.test?.lastSeason?.season === "year",
  },
  {
    name: "forecasts: busy weekends",
    rows: (random) => {
      const slope = random.uniform(0, 0.1);
      return times(whole(random, 60, 500), (at) => ({
        date: day(at),
        y: rounded(100 + slope * at + (at % 7 > 4 ? 40 : 0) + noise(random, 3), 1),
      }));
    },
    scores: reaches(0.6),
  },
];

const findings: KindOfTable[] = [
  {
    name: "leaks: a sum, a difference or a product",
    rows: (random) => {
      const formula = random.pick<(a: number, b: number, c: number) => number>([
        (a, b) => a + b,
        (a, b) => b - a,
        (a, b) => a * b,
        (a, b, c) => a + b + c,
      ]);
      return times(300, () => times(8, () => random.uniform(1, 50))).map((x) => ({
        ...named(
          "m",
          x.map((value) => rounded(value, 2)),
        ),
        y: rounded(formula(x[1] ?? 0, x[6] ?? 0, x[3] ?? 0), 2),
      }));
    },
    planned: says(/leak: the target "y" is "m[16]" . "m[136]"/),
  },
  {
    name: "leaks: a sum with noise is none",
    rows: (random) =>
      times(whole(random, 30, 1000), () => times(6, () => noise(random))).map((x) => ({
        ...named("m", x),
        y: rounded((x[0] ?? 0) + (x[1] ?? 0) + noise(random, 0.2), 2),
      })),
    planned: isUneventful,
  },
  {
    name: "chance: pure noise",
    rows: (random) => {
      const width = whole(random, 2, 20);
      const target = random.pick([
        () => noise(random),
        () => coin(random),
        () => random.pick(["a", "b", "c", "d"]),
        () => (random.chance(0.07) ? "yes" : "no"),
      ]);
      return times(whole(random, 60, 800), () => ({
        ...named(
          "m",
          times(width, () => noise(random)),
        ),
        y: target(),
      }));
    },
    planned: isUneventful,
    scores: guesses,
  },
  {
    name: "chance: a modest signal",
    rows: (random) => {
      const classifies = random.chance(0.5);
      return times(whole(random, 400, 800), () => times(4, () => noise(random))).map((x) => {
        const y = rounded((x[0] ?? 0) + noise(random), 2);
        return { ...named("m", x), y: classifies ? String(y > 0) : y };
      });
    },
    scores: (report) => !guesses(report),
  },
];

export const kindsOfTable = [...signals, ...splits, ...findings];
