// A key that is taken from the wrong field leads to somebody else's object, and a read of that succeeds all the same.
import type { Resource } from "../model/provider-model.js";
import type { Fields, Reply } from "./driver.js";
import type { Entry } from "./journal.js";
import { idOf, isEnclosed, type Sandbox, siblings, withLearnedKey } from "./sandbox.js";
import { holds, isSameText, pick } from "./values.js";

/** Whether the read at an entry's address shows another object than the one that it stands for. `told` is the create's answer. */
export async function showsStranger(
  sandbox: Sandbox,
  resource: Resource,
  { at, mark, existing, isBelowOwn }: Entry,
  { values, document }: Reply,
  told: Fields | null = null,
): Promise<boolean> {
  if (resource.kind !== "Owned" || isEnclosed(resource, at, isBelowOwn)) return false;
  if (!values || holds([document, pick(at, resource.keys)], mark)) return false;
  const id = idOf(resource, at);
  const shownId = idOf(resource, { ...at, ...pick(withLearnedKey(sandbox, resource, values), resource.keys) });
  if (shownId !== id && existing?.includes(shownId)) return true;

  const isOther = (name: string, shown = values[name]) =>
    typeof shown === "string" && !String(at[name]).toLowerCase().startsWith(shown.toLowerCase());
  const renamed = Object.keys(at).filter((name) => holds(at[name], mark) && isOther(name));
  // A server may put a name of its own in the place of the probe's. Its answer or its list then has that too.
  const agrees = (other?: Fields | null) => renamed.every((name) => isSameText(other?.[name], values[name]));
  if (agrees(told)) return false;
  return !agrees((await siblings(sandbox, resource, at))?.find((other) => idOf(resource, other) === id));
}
