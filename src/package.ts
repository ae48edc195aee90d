import { readFileSync } from "node:fs";

/** The folder of tfsmith itself. This file lies one level below it, in the source and in the build alike. */
export const PACKAGE = new URL("../", import.meta.url);

export const VERSION: string = JSON.parse(readFileSync(new URL("package.json", PACKAGE), "utf8")).version;
