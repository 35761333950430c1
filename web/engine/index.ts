// The public API; docs/api.md describes it. Importing it starts nothing.

export type { BaseSignature } from "../../bindings/types/base.ts";
export type {
  ColumnSummary,
  PictureFrame,
  ReadOptions,
  RowObject,
} from "../../bindings/types/data.ts";
export type * from "../../bindings/types/errors.ts";
export type * from "../../bindings/types/language.ts";
export type * from "../../bindings/types/model.ts";
export type * from "../../bindings/types/network.ts";
export type * from "../../bindings/types/recipe.ts";
export type * from "../../bindings/types/report.ts";
export type * from "../../bindings/types/run.ts";
export type { PresetInfo } from "../../datasets/definition.ts";
export { baseInfo, loadBase } from "./client/base.ts";
export { loadData, plan } from "./client/data.ts";
export { configureEngine, engineInfo } from "./client/engine.ts";
export { loadModel } from "./client/model.ts";
export { loadPreset, presets } from "./client/presets.ts";
export { recipeSchema } from "./client/recipe.ts";
export { createRun } from "./client/run.ts";
export { crossValidate, search, train } from "./client/train.ts";
export { NetlingError } from "./errors.ts";
export type * from "./types/autoencoder.ts";
export type * from "./types/base.ts";
export type * from "./types/data.ts";
export type * from "./types/language.ts";
export type * from "./types/model.ts";
export type * from "./types/run.ts";
