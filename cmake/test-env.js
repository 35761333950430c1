// Lets the core's tests read Node's environment through getenv().
// @ts-expect-error The loader declares both.
Module.preRun = () => Object.assign(ENV, process.env);
