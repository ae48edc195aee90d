// The places that a refusal finds fault with, each with the server's words about it.
import type { Attribute } from "../model/provider-model.js";
import { wordsOf } from "../model/spelling.js";
import type { Reply } from "./driver.js";
import { mentions } from "./experiments/guesses.js";
import { fieldsAt, hasFields, type Place, placesBelow, rootPlace, valueAt } from "./places.js";
import { leavesOf, type Recipe } from "./values.js";

export interface Fault {
  place: Place;
  /** The last part of the server's path, if that is no attribute: the key of a map, as a rule. */
  key?: string;
  words: string;
  /** Set when the server gives no path, and only uses the name among its words. */
  isGuessed?: boolean;
}

/** A path as the server writes it, and what it says of it. */
type Remark = { path: string[]; words: string };

const PATH_PROPERTY =
  /^(field|field_path|loc|location|param|parameter|path|pointer|property|property_path|instance_path|data_path|source|attribute|name)$/;
/** `spec.ports[0].name`, `/spec/ports/0/name`, or one name before a colon. */
const PATH_IN_TEXT = /(?<![\w./-])(?:#?\/?[a-z_]\w*(?:[./]\w+|\[["']?[\w./-]+["']?\])+|[a-z_]\w*(?=: ))/gi;

const segmentsOf = (path: string) => path.split(/[./[\]"'#$]+/).filter(Boolean);

/** It believes a list of causes first, then a map from fields to complaints, then paths in the text, then bare names. */
export function faultsIn({ refusal, complaint }: Reply, attributes: readonly Attribute[], recipe: Recipe): Fault[] {
  const roots = attributes.map(rootPlace);
  for (const remarks of [causesIn(refusal), keyedIn(refusal), pathsIn(complaint)]) {
    const faults = remarks.flatMap(({ path, words }) => {
      const found = follow(roots, path, recipe) ?? byLastName(roots, path);
      return found ? { ...found, words } : [];
    });
    const alike = (fault: Fault) => faults.filter(({ place }) => String(place.steps) === String(fault.place.steps));
    // One place may have several.
    const each = faults.filter((fault) => alike(fault)[0] === fault);
    if (each.length > 0)
      return each.map((one) => ({
        ...one,
        words: alike(one)
          .map(({ words }) => words)
          .join("; "),
      }));
  }
  const named = (places: Place[]) => places.filter(({ attribute }) => mentions(complaint, attribute.name));
  const nested = named(roots.flatMap((root) => placesBelow(root, recipe)));
  const isPlainNamed = named(roots).some(({ attribute }) => !hasFields(attribute));
  const places = nested.length > 0 && !isPlainNamed ? nested.slice(0, 1) : named(roots);
  return places.map((place) => ({ place, words: complaint, isGuessed: true }));
}

/** Whether a refusal holds only in some state, or makes an exception of a field. Then it does not show that to be immutable. */
export function isConditional({ complaint }: Reply, name: string): boolean {
  const exception = /\b(?:except|other than)\b([^;]*)/i.exec(complaint)?.[1] ?? "";
  return /\b(when|while|unless|until|in (the )?(state|status|phase))\b/i.test(complaint) || mentions(exception, name);
}

function causesIn(document: unknown): Remark[] {
  if (document === null || typeof document !== "object") return [];
  const entries = Object.entries(document);
  // A cause may quote the input, whose own fields are no causes.
  const inner = entries.flatMap(([name, value]) => (/^(input|value|request_body)$/.test(name) ? [] : causesIn(value)));
  const [name, path] = entries.find(([one]) => PATH_PROPERTY.test(wordsOf(one))) ?? [];
  const words = entries.flatMap(([one, value]) => (one !== name && typeof value === "string" ? value : [])).join(": ");
  return inner.length > 0 || !name || !words ? inner : [{ path: leavesOf(path).flatMap(segmentsOf), words }];
}

function keyedIn(document: unknown, path: string[] = []): Remark[] {
  if (document === null || typeof document !== "object") return [];
  if (Array.isArray(document) && document.length > 0 && document.every((one) => typeof one === "string"))
    return [{ path, words: document.join(" ") }];
  return Object.entries(document).flatMap(([name, value]) => keyedIn(value, [...path, ...segmentsOf(name)]));
}

function pathsIn(text: string): Remark[] {
  const found = [...text.matchAll(PATH_IN_TEXT)];
  // "Required value: …" goes on with the words about the path before it.
  const paths = found.filter(({ 0: path, index }) => /\W/.test(path) || !/\w $/.test(text.slice(0, index)));
  return paths.map(({ 0: path, index }, at) => ({
    path: segmentsOf(path),
    words: paths.length === 1 ? text : text.slice(index + path.length, paths[at + 1]?.index),
  }));
}

/** A server may call an object by an older name than the spec does. */
function byLastName(roots: Place[], path: string[]): Pick<Fault, "place"> | undefined {
  const last = path.length === 2 ? wordsOf(path[1] as string) : undefined;
  const place = roots.flatMap((root) => fieldsAt(root)).find(({ attribute }) => attribute.name === last);
  return place && { place };
}

/** Goes as deep as a path leads. It passes over what is no attribute, such as an envelope or the name of a type. */
function follow(fields: Place[], path: string[], recipe: Recipe): Omit<Fault, "words"> | undefined {
  const chosen = fields.filter((one) => one.attribute.is.has("Variant") && valueAt(recipe, one) !== undefined);
  const open = [...fields, ...chosen.flatMap((variant) => fieldsAt(variant))];
  for (let from = 0; from < path.length; from++) {
    const lengthOf = ({ attribute: { name, wire, updateAs = [] } }: Place) =>
      [wire, updateAs, [name]].find(
        (one) => one.length > 0 && one.every((part, at) => wordsOf(part) === wordsOf(path[from + at] ?? "")),
      )?.length ?? 0;
    const [place] = open.filter(lengthOf).sort((a, b) => lengthOf(b) - lengthOf(a));
    if (!place) continue;
    const rest = path.slice(from + lengthOf(place));
    const index = /^\d+$/.test(rest[0] ?? "") ? Number(rest.shift()) : 0;
    const isThere = valueAt(recipe, { steps: [...place.steps, index] }) !== undefined;
    return follow(fieldsAt(place, isThere ? index : 0), rest, recipe) ?? { place, key: rest.at(-1) };
  }
  return undefined;
}
