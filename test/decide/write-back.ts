import type { Decision } from "../../src/shared/decision.js";

/** The entry of `tfsmith.yaml` that states all of an object's own decisions. */
export function entryOf(decisions: readonly Decision[]) {
  const own = decisions.filter(({ attribute }) => attribute === undefined).map((one) => structuredClone(one));
  const entry = Object.fromEntries(
    own.filter((one) => !one.setting.includes(".")).map((one) => [one.setting, one.value]),
  );
  const inFull = (step) => (typeof step === "string" ? { operation: step } : (step ?? {}));
  for (const { setting, value } of own.filter((one) => one.setting.includes("."))) {
    const [section, inner] = setting.split(".");
    const add = (step) => ({ ...inFull(step), [inner]: value });
    entry[section] = Array.isArray(entry[section]) ? entry[section].map(add) : add(entry[section]);
  }
  return entry;
}

/** All that a resource sends and waits for. */
export function callsOf({ name, kind, create, read, update, delete: remove, lists, keys, status, gone }) {
  return { name, kind, create, read, update, delete: remove, lists, keys, status, gone };
}
