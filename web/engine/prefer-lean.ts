/**
 * A private option of `loadPreset`, with which a trainer tag starts the engine on a lean binary. It
 * is a registered symbol because the studio bundles the tags apart from the engine.
 */
export const preferLean = Symbol.for("netling.preferLean");
