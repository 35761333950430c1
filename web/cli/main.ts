#!/usr/bin/env node
import { Command, InvalidArgumentError, Option } from "@commander-js/extra-typings";
import { version } from "../../package.json";
import { NetlingError } from "../engine/index.ts";
import { marksIn } from "../engine/read-options.ts";
import { copy } from "./copy.ts";
import { explain } from "./explain.ts";
import { exportModel } from "./export.ts";
import { generate } from "./generate.ts";
import { inspect } from "./inspect.ts";
import { predict } from "./predict.ts";
import { defaultPort, serveStudio } from "./serve.ts";
import { watchSignals } from "./signals.ts";
import { fail, Refusal, say, watchStreams } from "./terminal.ts";
import { trainModel } from "./train.ts";

function wholeNumber(text: string): number {
  if (/^\d+$/.test(text)) return Number(text);
  throw new InvalidArgumentError("It must be a whole number.");
}

function anyNumber(text: string): number {
  if (text.trim() !== "" && Number.isFinite(Number(text))) return Number(text);
  throw new InvalidArgumentError("It must be a number.");
}

const program = new Command("netling")
  .description("Trains neural networks on your own data. Alone, it serves the studio.")
  .version(version)
  .enablePositionalOptions()
  .configureOutput({
    outputError: (text) =>
      say(
        text
          .trim()
          .replace(/^error/, "netling")
          .replace("\n", " "),
      ),
  })
  .helpCommand(true)
  .option("--port <n>", `the studio's port (${defaultPort}, or the next free one)`, wholeNumber)
  .allowExcessArguments()
  .action(async ({ port }, { args, commands }) => {
    if (args.length === 0) return serveStudio(port);
    const names = commands.map((command) => command.name()).join(", ");
    throw new Refusal(`There is no command "${args[0]}". The commands are ${names}.`);
  });

/** A command with the overrides for what is otherwise judged from a table. */
function tableCommand(name: string) {
  return program
    .command(name)
    .allowExcessArguments(false)
    .optionsGroup("Reading a table (judged from the file unless given):")
    .addOption(new Option("--kind <kind>", "what the file is").choices(["table", "text"] as const))
    .option("--separator <character>", "what stands between cells; also tab or space")
    .option("--header", "the first row names the columns")
    .option("--no-header", "the first row is data")
    .addOption(new Option("--decimal <mark>", "the decimal mark").choices([".", ","] as const))
    .addOption(
      new Option("--date-order <order>", "of day, month and year").choices([
        "dmy",
        "mdy",
        "ymd",
      ] as const),
    )
    .option(
      "--missing <cells>",
      'what counts as missing beside a blank, such as "?,-999"; "" for nothing else',
      (next, all?: string[]) => [...(all ?? []), ...marksIn(next)],
    )
    .option("--encoding <label>", "of a text file, such as windows-1250 or shift_jis")
    .option("--sheet <name>", "a workbook's sheet, by its name or its number from 1")
    .optionsGroup("Reading pictures:")
    .addOption(
      new Option("--fit <fit>", "for a picture with other proportions; crop unless given").choices([
        "crop",
        "pad",
        "stretch",
      ] as const),
    )
    .optionsGroup("Options:");
}

tableCommand("inspect")
  .description("show how a file is read, and which columns would be used")
  .argument("<file>")
  .option("--labels <file>", "the labels of an image file")
  .option("--json", "print JSON")
  .action(inspect);

tableCommand("train")
  .description("train a network and print its scores")
  .argument(
    "[file]",
    "a table, images, or a folder or zip with a folder of pictures for each class",
  )
  .option("--preset <name>", "use a preset's recipe, and without a file its data too")
  .option("--recipe <file>", "use a recipe, in JSON")
  .option(
    "--target <column>",
    "the column to predict; repeat it for several",
    (next, all?: string[]) => [...(all ?? []), next],
  )
  .option("--task <task>", "classification, regression, multiLabel, language or reconstruction")
  .option("--labels <file>", "the labels of an image file")
  .option("--test <file>", "a separate test set")
  .option("--test-labels <file>", "the labels of the test images")
  .option("--size <n>", "use a stratified sample of this many rows", wholeNumber)
  .option("--seed <n>", "the seed of the split, the weights and the shuffling", wholeNumber)
  .option("--effort <effort>", "quick, standard or best: the time to spend")
  .option("--base <base>", "a pretrained base for pictures: small, large, none or a weights file")
  .option("--epochs <n>", "passes over the training rows", wholeNumber)
  .option("--folds <k>", "also cross-validate", wholeNumber)
  .option("--refit", "finally train on all rows; implied by --folds with --out")
  .option("--threads <n>", "use at most this many threads", wholeNumber)
  .option("--out <model>", "save the model")
  .option("--from <model>", "go on from a model, with these rows")
  .option("--report <file>", "write the report as one HTML file")
  .option("--report-cells", "let it hold the worst mistakes' rows, and the cells that notes quote")
  .option("--resume <file>", "go on from the checkpoint that Ctrl-C saved")
  .option("--print-recipe", "print the full recipe in place of the scores")
  .option("--json", "print the report as JSON")
  .action(trainModel);

tableCommand("predict")
  .description("print a file's rows with a model's predictions, as CSV")
  .argument("<model>")
  .argument("<files...>", "a table, or pictures, or a folder or zip of them")
  .option("--out <file>", "write the CSV to a file")
  .option("--interval <level>", "the share of rows that low and high should cover (0.9)", anyNumber)
  .option("--no-interval", "leave out the columns low and high")
  .action(predict);

tableCommand("explain")
  .description("print what each column contributes to each row's answer")
  .argument("<model>")
  .argument("<file>", "a table")
  .option("--label <label>", "the class or label whose probability to explain")
  .option("--target <column>", "which of several numbers to explain")
  .option("--json", "print JSON, with every column")
  .action(explain);

program
  .command("generate")
  .allowExcessArguments(false)
  .description("print text that a language model writes")
  .argument("<model>")
  .option("--prompt <text>", "what the text, or each item of a list, starts with")
  .option("--length <n>", "characters to write (500)", wholeNumber)
  .option("--items <n>", "items to write, for a list (10)", wholeNumber)
  .option("--temperature <t>", "below 1 is safer, and above 1 wilder (1)", anyNumber)
  .option("--top-k <k>", "draw from only this many of the likeliest characters", wholeNumber)
  .option("--seed <n>", "write the same text each time", wholeNumber)
  .action(generate);

program
  .command("export")
  .allowExcessArguments(false)
  .description("write a model for other tools")
  .argument("<model>")
  .option("--onnx <file>", "as ONNX, with its preprocessing")
  .option("--pytorch <file>", "as a PyTorch script that loads the model file")
  .option("--report <file>", "its report, as one HTML file")
  .option("--report-cells", "let that hold the cells that notes quote")
  .action(exportModel);

program
  .command("copy")
  .allowExcessArguments(false)
  .description("write the files that a static site needs for the tags")
  .argument("<dir>")
  .option("--mnist", "include the MNIST digits")
  .action(copy);

watchStreams();
watchSignals();
await program.parseAsync().catch((error) => {
  if (!(error instanceof Refusal || error instanceof NetlingError)) throw error;
  fail(error.message);
});
