// Cells in the forms that people write, with what they mean. The core and both exports read them.

import { loadData, type Model, type ReadOptions, type Recipe, train } from "netling";
import type { Cell } from "./exported-models.ts";

export interface CellCase {
  /** The training cells of the column `a`. */
  trained: string[];
  read?: ReadOptions;
  /** Whether the recipe makes categories of them. */
  oneHot?: boolean;
  /** Each cell, and the number, date or category that it stands for. Null is missing. */
  cells: [cell: Cell, meaning: Cell][];
  /** Cells that the PyTorch script refuses. */
  raising?: Cell[];
}

export const cellCases: Record<string, CellCase> = {
  numbers: {
    trained: ["1,200.5", "-3.25", "70", ""],
    cells: [
      ["(5)", -5],
      ["1 234", 1234],
      ["1\u202f234.5", 1234.5],
      ["12,34,567", 1234567],
      ["1,234", 1234],
      ["1,5", 1.5],
      ["160.06-", -160.06],
      ["−3", -3],
      ["+1.5e2", 150],
      [".5", 0.5],
      ["12.3 p", 12.3],
      ["12.3 [a]", 12.3],
      ["12.3*", 12.3],
      ["<0.5", 0.5],
      ["$7", 7],
      [":", null],
      [": c", null],
      ["-", null],
      [1.234, 1.234],
    ],
    raising: ["unknown", "5 kg", "1_000", "inf", "1,2,3"],
  },
  "decimal commas": {
    trained: ["1.200,5 €", "3,25 €", ""],
    cells: [
      ["1.200", 1200],
      ["1,200 €", 1.2],
      ["12,- €", 12],
      ["0.5", 0.5],
      [1.234, 1.234],
    ],
  },
  dollars: {
    trained: ["$1,200.50", "$(514.24)", "$90 CR", "$3", ""],
    cells: [
      ["-$143.09", -143.09],
      ["$(514.24)", -514.24],
      ["($7)", -7],
      ["$ -", 0],
      ["USD 5", 5],
      ["$40 CR", -40],
      [20, 20],
    ],
    raising: ["¥500", "5%"],
  },
  percentages: {
    trained: ["5%", "30%", ""],
    cells: [
      ["20%", 20],
      [20, 20],
      ["0.2%", 0.2],
      ["(2.5)%", -2.5],
      [0, 0],
    ],
    raising: [0.2],
  },
  units: {
    trained: ["1 kg", "30 kg", ""],
    cells: [
      ["2.5kg", 2.5],
      ["<1 kg", 1],
      ["4 kg*", 4],
      ["1,250 kgs", 1250],
      ["7", 7],
    ],
    raising: ["4 lb"],
  },
  hours: {
    trained: ["9:30", "17:45", ""],
    cells: [
      ["1:45 pm", 13.75],
      ["36:15:00", 36.25],
      ["36:15", 36.25],
      ["1h 15m", 1.25],
      ["1h30", 1.5],
      ["1 days 06:00:00", 30],
      ["-0:30", -0.5],
    ],
  },
  "times of two fields": {
    trained: ["58:12", "35:00", ""],
    cells: [
      ["20:30", 20.5],
      ["1:04:30", 64.5],
      ["42:15:00", 42.25],
    ],
  },
  laps: {
    trained: ["58:12", "1:04:35", ""],
    cells: [
      ["12:30", 750],
      ["1:04:35", 3875],
      ["1:23.456", 83.456],
      ["PT1H5M", 3900],
      ["59.8", 59.8],
    ],
    raising: ["1:75", "1:45 pm"],
  },
  dates: {
    trained: ["25/03/1955", "01/02/2001", ""],
    cells: [
      ["03/11/1990", "1990-11-03"],
      ["12/31/1990", "1990-12-31"],
      ["25.3.55", "1955-03-25"],
      ["2000-01", "2000-01-01"],
      ["Mar-99", "1999-03-01"],
      ["Mar 1999", "1999-03-01"],
      ["January 31st, 1980", "1980-01-31"],
      ["31-JAN-80", "1980-01-31"],
      [19800131, "1980-01-31"],
      [365, "1971-01-01"],
      ["1980/03/01 2:15:00 PM GMT+1", "1980-03-01T13:15:00"],
      ["Sat Mar 01 22:00:00 PST 1980", "1980-03-02T06:00:00"],
      ["1980-03-01T12:00:00.000+05:30", "1980-03-01T06:30:00"],
    ],
    raising: ["1980-02-30", "1980-W05-1", "1980-03-01 12:00 NPT"],
  },
  "missing marks": {
    trained: ["1", "2", "30", "-999"],
    read: { missing: ["-999"] },
    cells: [
      ["-999", -999],
      [-999, null],
      ["-999.0", null],
      ["7", 7],
    ],
  },
  codes: {
    trained: ["0117", "117", "1.10", "1.1", "0042", "x"],
    cells: [
      ["0117", "0117"],
      ["117.0", "117"],
      ["1.10", "1.10"],
      ["1.1", "1.1"],
      [42, "42"],
      ["42", "0042"],
      ["042", "unseen"],
    ],
    raising: [117, 1.1],
  },
  regions: {
    trained: ["NA", "EU", "AS", "EU"],
    cells: [
      ["NA", "NA"],
      ["as", "AS"],
      ["N/A", null],
      [null, null],
    ],
  },
  words: {
    trained: ["Straße", "None", "ΟΔΌΣ", "ılık", "Ｙen", "NA", "None"],
    cells: [
      ["STRASSE", "Straße"],
      ["None", "None"],
      ["οδός", "ΟΔΌΣ"],
      ["ilik", "unseen"],
      ["yen.", "Ｙen"],
      ["NA", null],
    ],
  },
  ticks: {
    trained: ["yes", "Y", "", "", "yes"],
    cells: [
      ["TRUE", "TRUE"],
      [1, "yes"],
      ["no", "unseen"],
      ["", null],
    ],
  },
  "values as categories": {
    trained: ["1.000", "1", "2,5"],
    oneHot: true,
    cells: [
      ["1.000", "1000"],
      ["1", "1"],
      ["2,50", "2.5"],
      ["many", "unseen"],
    ],
  },
  "dates as categories": {
    trained: ["25/03/2021", "01/02/2021", "02/01/2021"],
    oneHot: true,
    cells: [
      ["01/02/2021", "2021-02-01"],
      ["25 Mar 2021", "2021-03-25"],
    ],
  },
};

/** A model whose answer moves with every input of the column `a`. */
export async function cellModel({ trained, read, oneHot }: CellCase): Promise<Model> {
  const rows = trained.map((a, y) => ({ a, y }));
  const recipe = {
    target: "y",
    task: "regression",
    columns: { a: { flagMissing: true, ...(oneHot && { type: "category" }) } },
    layers: [{ type: "dense", units: 1 }],
    epochs: 1,
  } as Recipe;
  return train(await loadData(rows, read), recipe);
}

export const asRows = (cells: Cell[]) => cells.map((a) => ({ a }));
