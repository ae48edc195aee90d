// What the names of a call and of its fields say of what it changes.
import type { Operation } from "../../load/spec.js";
import { flat, setOf, singulars, words } from "../../vocabulary/words.js";
import { wordsBeside } from "../procedures.js";
import { segmentsOf } from "../routes.js";

const KINDS = {
  size: /(^|_)(size|type|plan|flavou?r|tier|sku|class|capacity|offering|package|shape)(_(id|slug|name|ref|[gm]i?b|gigabytes))?$/,
  version: /(^|_)(version|release)(_(id|slug|name))?$/,
  name: /^(new_)?(name|label|title|display_name|hostname|username|login|slug)$/,
  place:
    /(^|_)(region|zone|location|datacenter|data_center|project|folder|parent|workspace|namespace)(_(id|uu?id|slug|name))?$/,
  password: /(^|_)pass(word|wd|phrase)?$/,
};
export type Kind = keyof typeof KINDS;

/** The verbs that say which kinds of field they change. */
const CHANGES: [ReadonlySet<string>, Kind[]][] = [
  [setOf("resize scale rescale retype extend expand grow shrink"), ["size"]],
  [setOf("upgrade downgrade"), ["version", "size"]],
  [setOf("rename"), ["name"]],
  [setOf("move migrate relocate"), ["place"]],
];
const SETS = setOf(
  "change set put update edit modify configure switch adjust increase decrease reassign reschedule assign",
);
const FILLERS = setOf("a an the to from of for in on new");

export const kindOf = (field: string): Kind | undefined =>
  (Object.keys(KINDS) as Kind[]).find((kind) => KINDS[kind].test(words(field).join("_")));

export const kindsChangedBy = (name: readonly string[]): Kind[] =>
  CHANGES.flatMap(([verbs, kinds]) => (name.some((word) => verbs.has(word)) ? kinds : []));

export const isSettingVerb = (word: string): boolean => SETS.has(word) || CHANGES.some(([verbs]) => verbs.has(word));

/** The words of a call's name: those of its variant, those beside the noun of an RPC `create`, or what follows the item in its path. */
export function nameOf(operation: Operation, create?: Operation): readonly string[] {
  if (operation.whole) return words(operation.id.slice(operation.whole.id.length + 1));
  const beside = create && wordsBeside(create, operation);
  if (beside) return beside;
  const segments = segmentsOf(operation);
  const own = segments.slice(segments.findLastIndex(({ parameters }) => parameters.length > 0) + 1).slice(-2);
  return own.flatMap(({ shape }) => (/^actions?$/i.test(shape) ? [] : words(shape)));
}

export const isPaired = (word: string): boolean => PAIRED.has(word);

/** The name without its verbs: what the call is about. */
export function nounsIn(name: readonly string[]): string[] {
  return name.filter((word) => !isSettingVerb(word) && !FILLERS.has(word) && !isPaired(word) && word !== "reset");
}

/** Whether some words speak of a field: by a word of its name, or by a verb for its kind. */
export function isAbout(said: readonly string[], field: string): boolean {
  const own = singulars(field).filter((word) => !/^(id|is|new|uuid|slug)$/.test(word));
  const kind = kindOf(field);
  return (
    said.some((word) => own.includes(singulars(word).join("")) || flat(field) === word) ||
    (kind !== undefined && kindsChangedBy(said).includes(kind)) ||
    (kind === "password" && said.includes("password"))
  );
}

interface Pair {
  on: string;
  off: string[];
  /** The flags that the first verb makes true, and those that it makes false. A pair with neither is for references. */
  flags?: string[];
  opposites?: string[];
}

const ENABLED = { flags: ["enabled", "active", "activated"], opposites: ["disabled", "inactive", "deactivated"] };
const PAIRS: Pair[] = [
  { on: "enable", off: ["disable", "cancel"], ...ENABLED },
  { on: "activate", off: ["deactivate"], ...ENABLED },
  { on: "lock", off: ["unlock"], flags: ["locked"] },
  { on: "block", off: ["unblock"], flags: ["blocked"] },
  { on: "pin", off: ["unpin"], flags: ["pinned"] },
  { on: "mute", off: ["unmute"], flags: ["muted"] },
  { on: "hide", off: ["unhide"], flags: ["hidden"] },
  { on: "protect", off: ["unprotect"], flags: ["protected"] },
  { on: "publish", off: ["unpublish"], flags: ["published"] },
  { on: "archive", off: ["unarchive"], flags: ["archived"] },
  { on: "pause", off: ["unpause", "resume"], flags: ["paused"] },
  { on: "suspend", off: ["unsuspend", "resume"], flags: ["suspended"] },
  { on: "start", off: ["stop"], flags: ["started", "running"], opposites: ["stopped"] },
  { on: "boot", off: ["shutdown"], flags: ["booted"] },
  { on: "attach", off: ["detach"] },
  { on: "assign", off: ["unassign"] },
  { on: "add", off: ["remove"] },
  { on: "link", off: ["unlink"] },
  { on: "bind", off: ["unbind"] },
  { on: "mount", off: ["unmount"] },
  { on: "connect", off: ["disconnect"] },
  { on: "associate", off: ["disassociate", "dissociate"] },
];
const PAIRED = new Set(PAIRS.flatMap(({ on, off }) => [on, ...off]));

/** Two calls that undo each other. A flag may have only the call that switches it on. */
export interface Opposites {
  on: Operation;
  off?: Operation;
  /** The spellings of the flag that `on` makes true, and of one that it makes false. Absent for a reference. */
  flags?: { plain: string[]; inverse: string[] };
}

/** The pair that a call belongs to, among the calls of one object. */
export function oppositesOf(
  operation: Operation,
  others: readonly Operation[],
  create?: Operation,
): Opposites | undefined {
  const name = nameOf(operation, create);
  const nouns = String(nounsIn(name));
  const pairs = others
    .filter((other) => String(nounsIn(nameOf(other, create))) === nouns)
    .flatMap((other) => [pairOf(operation, other, create), pairOf(other, operation, create)]);
  const isSwitch = operation.method !== "DELETE" && name.includes("enable");
  return pairs.find(Boolean) ?? (isSwitch ? { on: operation, flags: flagsOf(ENABLED, nounsIn(name)) } : undefined);
}

/** Both calls are about the same nouns. */
function pairOf(on: Operation, off: Operation, create?: Operation): Opposites | undefined {
  if (on === off || on.method === "DELETE") return undefined;
  const [ours, theirs] = [nameOf(on, create), nameOf(off, create)];
  const isUndone = off.method === "DELETE" && off.path === on.path;
  const pair = PAIRS.find(
    (one) =>
      ours.includes(one.on) && (isUndone || (off.method !== "DELETE" && one.off.some((verb) => theirs.includes(verb)))),
  );
  if (!pair && (!isUndone || on.body?.required)) return undefined;
  return pair && !pair.flags ? { on, off } : { on, off, flags: flagsOf(pair ?? ENABLED, nounsIn(ours)) };
}

function flagsOf({ flags = [], opposites = [] }: Partial<Pair>, nouns: string[]): Opposites["flags"] {
  const noun = singulars(nouns.join("_")).join("");
  const spelled = (states: string[]) => states.flatMap((state) => [noun + state, state + noun]);
  const isSwitch = noun !== "" && flags === ENABLED.flags;
  const plain = [...spelled(flags), ...(isSwitch ? ["", "enable", "use", "has"].map((verb) => verb + noun) : [])];
  return { plain, inverse: [...spelled(opposites), ...(isSwitch ? [`disable${noun}`] : [])] };
}
