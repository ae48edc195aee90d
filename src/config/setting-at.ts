import type { Config } from "./config-schema.js";
import { isMapping } from "./schema-shape.js";

export function own(data: unknown, key: string): unknown {
  return isMapping(data) && Object.hasOwn(data, key) ? data[key] : undefined;
}

/** What the file says at a path, if anything. */
export function settingAt(config: Config, path: readonly string[]): unknown {
  return path.reduce(own, config);
}
