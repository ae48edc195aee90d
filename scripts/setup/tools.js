// The checkout's scripts fetch what they need without asking. They can import this once dist/ has been built.
import { cachedTool, fetchTool, putFirstOnPath, suitableOnPath } from "../../dist/tools.js";
import { TOOLS } from "./catalog.js";
import { progress } from "./checkout.js";

/** The path of a tool: from PATH if its version suits, else from the cache, which is filled if need be. */
export async function findTool(name, { env = process.env } = {}) {
  const tool = TOOLS[name];
  const options = { name, env, onStart: progress };
  return (await suitableOnPath(tool, env)) ?? cachedTool(tool, options) ?? fetchTool(tool, options);
}

/** Finds a tool, and makes it the one that this process and its children get by name. */
export async function putOnPath(name) {
  const path = await findTool(name);
  putFirstOnPath(TOOLS[name].command, path);
  return path;
}
