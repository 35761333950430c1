export { baseInfo, loadBase } from "./open.ts";
export { prepareBase, recipeToPlan } from "./prepare.ts";
