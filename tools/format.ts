import { checkFormat } from "./checks/style.ts";

/** `npm run format`: formats the sources in place. */
export const main = () => checkFormat(true);
