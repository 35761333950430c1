/**
 * A private option, with which the tags keep a toy on a lean binary. `loadPreset` then starts the
 * engine on one, and `loadData` sends rows of numbers without a reader. It is a registered symbol
 * because the studio bundles the tags apart from the engine.
 */
export const preferLean = Symbol.for("netling.preferLean");
