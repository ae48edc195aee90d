import { type JSONValue, jsonpath } from "json-p3";
import { InputError } from "../shared/errors.js";
import { asMapping, asText, isMapping, isTrue, type Mapping, member, setMember } from "./json.js";
import { limits } from "./limits.js";
import { locate } from "./locate.js";
import { checkSize } from "./parse.js";
import type { Edit, Edits, Source } from "./source.js";
import type { Warning } from "./spec.js";

/** A value that a JSONPath selected, with what holds it. */
interface Match {
  value: unknown;
  parent?: object;
  key: string;
}

/** Applies an OpenAPI Overlay 1.0 or 1.1 to the document, in place, and notes in `edits` what it changed. */
export async function applyOverlay(root: Mapping, overlay: Source, edits: Edits): Promise<Warning[]> {
  const { overlay: version, actions } = asMapping(overlay.value);
  if (!/^1(\.|$)/.test(asText(version) ?? "") || !Array.isArray(actions)) {
    throw new InputError(
      `${overlay.name} is not an OpenAPI Overlay: it needs \`overlay: 1.x\` and a list of \`actions\``,
    );
  }
  const warnings = [...overlay.warnings];
  for (const [index, action] of actions.map(asMapping).entries()) {
    const place = () => locate(overlay, `#/actions/${index}`);
    try {
      if (applyAction(root, action, edits, { overlay, keys: ["actions", String(index)] }) > 0) continue;
    } catch (error) {
      throw error instanceof InputError ? new InputError(`${await place()}: ${error.message}`) : error;
    }
    warnings.push({ message: `${await place()}: the target ${JSON.stringify(action.target)} matches nothing` });
  }
  return warnings;
}

/** Returns how many values the target matched. */
function applyAction(root: Mapping, action: Mapping, edits: Edits, from: Edit): number {
  const matches = select(root, action.target, "target");
  if (isTrue(action.remove)) {
    remove(matches, edits);
  } else if (action.update !== undefined || action.copy !== undefined) {
    const change = unshared(action.update === undefined ? copied(root, action.copy) : action.update);
    // Checked first, as one action can multiply the document.
    checkSize([root, matches.map(() => change)], "the spec, after this action,");
    for (const match of matches) update(match, change, edits, below(from, "update"));
  } else {
    throw new InputError("the action has none of `update`, `copy` and `remove: true`");
  }
  return matches.length;
}

function select(root: Mapping, query: unknown, field: string): Match[] {
  if (typeof query !== "string") throw new InputError(`the action's \`${field}\` must be a JSONPath`);
  let nodes: jsonpath.JSONPathNode[];
  try {
    nodes = environment.query(query, root as JSONValue).nodes;
  } catch (error) {
    throw new InputError(`\`${field}\` is not a valid JSONPath (RFC 9535): ${(error as Error).message}`);
  }
  const distinct = new Map(nodes.map((node) => [JSON.stringify(node.location), node]));
  return [...distinct.values()].map(({ value, location }) => {
    const keys = location.map(String);
    const key = keys.pop();
    return { value, key: key ?? "", parent: key === undefined ? undefined : (keys.reduce(member, root) as object) };
  });
}

const environment = new jsonpath.JSONPathEnvironment({ maxRecursionDepth: 2 * limits.nesting });

function copied(root: Mapping, query: unknown): unknown {
  const matches = select(root, query, "copy");
  if (matches.length !== 1) throw new InputError(`\`copy\` must match one value, and matches ${matches.length}`);
  return matches[0]?.value;
}

const below = ({ overlay, keys }: Edit, key: string): Edit => ({ overlay, keys: [...keys, key] });

function note(edits: Edits, holder: object, key: string, edit: Edit): void {
  edits.set(holder, (edits.get(holder) ?? new Map()).set(key, edit));
}

function remove(matches: Match[], edits: Edits): void {
  // From the end of each list, so that the other indexes stay right.
  const index = ({ parent, key }: Match) => (Array.isArray(parent) ? Number(key) : 0);
  for (const { parent, key } of matches.toSorted((a, b) => index(b) - index(a))) {
    if (!parent) throw new InputError("the whole document cannot be removed");
    if (!Array.isArray(parent)) {
      Reflect.deleteProperty(parent, key);
      continue;
    }
    parent.splice(Number(key), 1);
    for (let at = Number(key); at < parent.length; at++) {
      note(edits, parent, String(at), edits.get(parent)?.get(String(at + 1)) ?? { keys: [String(at + 1)] });
    }
  }
}

function update({ value, parent, key }: Match, change: unknown, edits: Edits, from: Edit): void {
  if (Array.isArray(value)) {
    for (const [at, element] of (Array.isArray(change) ? change : [change]).entries()) {
      note(edits, value, String(value.length), Array.isArray(change) ? below(from, String(at)) : from);
      value.push(unshared(element));
    }
  } else if (isMapping(value)) {
    if (!isMapping(change)) throw new InputError("the target is an object, so its update must be one too");
    merge(value, change, edits, from);
  } else if (parent) {
    setMember(parent, key, unshared(change));
    note(edits, parent, key, from);
  }
}

function merge(into: Mapping, change: Mapping, edits: Edits, from: Edit): void {
  for (const [key, next] of Object.entries(change)) {
    const value = member(into, key);
    const alike = (isMapping(value) && isMapping(next)) || (Array.isArray(value) && Array.isArray(next));
    update({ value: alike ? value : undefined, parent: into, key }, next, edits, below(from, key));
  }
}

/** A deep copy in which no two places hold one object, as YAML aliases do: an action changes only its target. */
export function unshared(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(unshared);
  if (!isMapping(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, unshared(each)]));
}
