import { memoize } from "./memoize.js";

/** A path, or an operation's id, without what makes no other address: its parameters' names, a last slash and a format suffix. */
export const shapeOf = memoize((path) => path.replace(/(\/|\.json|\.\{format\})$/, "").replace(/\{[^{}]*\}/g, "{}"));
