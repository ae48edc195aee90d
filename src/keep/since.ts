// What has happened to one resource or data source since the release, and so whether a released value stays.
import type { ReleasedSetting } from "../compare/snapshot.js";
import { jsonText } from "../model/schemas/scalars.js";
import type { Decision } from "../shared/decision.js";

/** The last release, beside today's spec and what the user has said of the improvements. */
export interface ReleaseHistory {
  /** Whether an operation is in the spec as it was at the release, or was in it neither then nor now. */
  isUnchanged(operation: string): boolean;
  /** From the id of each improvement that the last run offered to its settings. */
  offered: Readonly<Record<string, readonly string[]>>;
  /** The ids of the improvements that have been taken. */
  taken: ReadonlySet<string>;
}

export interface Since extends ReleaseHistory {
  /** The id of the improvements to the object as a whole. Those to its attributes start with it. */
  id: string;
  /** Its part of the spec and its settings are as they were, so only tfsmith's rules can have changed it. */
  isSame: boolean;
  /** The ids of the attributes whose own settings have changed, so that the same is not true of them. */
  withNewSettings: ReadonlySet<string>;
  /** The settings that it has or had, and the rules' decisions, by attribute. The object's own are under "". */
  stated: ReadonlyMap<string, ReleasedSetting[]>;
  inferred: ReadonlyMap<string, Decision[]>;
  /** Filled by `keeps`: the released values that stay, and those that yield to a setting. */
  kept: Kept[];
  overruled: Kept[];
}

/** A setting that tfsmith would now choose otherwise than it did for the release. */
export interface Kept {
  /** That of the improvement which would let it change. */
  id: string;
  /** The id that it was offered under, if its attribute has been renamed since. */
  formerId?: string;
  /** `Attribute.id`. Absent for the object as a whole. */
  attribute?: string;
  setting: string;
  released: unknown;
  offered: unknown;
}

/** The settings of an object that decide no call and no attribute's behaviour. */
const INERT = new Set([
  ...["name", "exclude", "description", "notes", "warnings", "links", "deprecated", "renamed_from", "min_version"],
  ...["timeouts", "mutex", "retry_statuses", "on_destroy", "deletion_policy", "adopt_existing", "import_formats"],
  "lookup",
  "exclusive_set",
]);

/** The settings of a field that say only what it is called, and what is said of it. */
const WORDING = new Set(["name", "renamed_from", "description", "deprecated"]);

/** The settings of a field that change others too, or the calls. */
const FAR_REACHING = new Set([
  ...["name", "renamed_from", "exclude", "min_version", "flatten", "invert", "constant", "url_only"],
  ...["read_as", "update_as", "update"],
]);

const isSetting = ({ by }: Decision) => by !== "rule" && by !== "release";

/** The settings that were written, changed or deleted since the release. If its own are unknown, any that a person wrote. */
function changedSettings(released: readonly ReleasedSetting[] | undefined, decisions: readonly Decision[]) {
  if (!released) return decisions.filter(({ by }) => by === "config" || by === "probe");
  const now = decisions.filter(isSetting);
  const textOf = ({ attribute, setting, value }: ReleasedSetting) => jsonText([attribute ?? "", setting, value]);
  const [before, after] = [new Set(released.map(textOf)), new Set(now.map(textOf))];
  return [...released.filter((one) => !after.has(textOf(one))), ...now.filter((one) => !before.has(textOf(one)))];
}

const isInert = (setting: string) =>
  INERT.has(setting.replace(/\..*/, "")) || /\.(retry_statuses|timeout|status)$/.test(setting);

const reachesAll = ({ attribute, setting }: ReleasedSetting) =>
  attribute === undefined ? !isInert(setting) : FAR_REACHING.has(setting);

/** Whether the settings of the release's fields still stand. A list of a resource follows them. */
export function hasSameFields(released: readonly ReleasedSetting[] | undefined, decisions: readonly Decision[]) {
  return changedSettings(released, decisions).every(({ attribute }) => attribute === undefined);
}

export function sinceRelease(
  history: ReleaseHistory,
  id: string,
  released: readonly ReleasedSetting[] | undefined,
  decisions: readonly Decision[],
  hasSameSpec: boolean,
): Since {
  const changed = changedSettings(released, decisions);
  const fields = changed.filter(({ setting }) => !WORDING.has(setting)).flatMap(({ attribute }) => attribute ?? []);
  return {
    ...history,
    id,
    isSame: hasSameSpec && !changed.some(reachesAll) && !history.taken.has(id),
    withNewSettings: new Set(fields),
    stated: byAttribute([...(released ?? []), ...decisions.filter(isSetting)]),
    inferred: byAttribute(decisions.filter(({ inferred }) => inferred)),
    kept: [],
    overruled: [],
  };
}

function byAttribute<Entry extends ReleasedSetting>(entries: readonly Entry[]): Map<string, Entry[]> {
  const groups = new Map<string, Entry[]>();
  for (const entry of entries) groups.set(entry.attribute ?? "", [...(groups.get(entry.attribute ?? "") ?? []), entry]);
  return groups;
}

/** Whether the settings of an attribute have changed, or those of one around it or inside it. */
export function hasNewSettings({ withNewSettings }: Since, attribute: string): boolean {
  return [...withNewSettings].some((id) => `${id}/`.startsWith(`${attribute}/`) || attribute.startsWith(`${id}/`));
}

/** As if the improvement to the object as a whole had been taken. */
export function asTaken(since: Since): Since {
  return { ...since, taken: new Set(since.taken).add(since.id) };
}

/** Whether one of these settings is stated, or was at the release and has since been deleted. Either has its effect. */
export function isStated({ stated }: Since, attribute: string | undefined, ...settings: string[]): boolean {
  return stated.get(attribute ?? "")?.some(({ setting }) => settings.includes(setting)) ?? false;
}

export function inferenceOn({ inferred }: Since, attribute: string | undefined, setting: string) {
  return inferred.get(attribute ?? "")?.find((one) => one.setting === setting)?.inferred;
}

/** How the lock and the reports name what is on offer. */
export function offerText({ setting, offered }: Pick<Kept, "setting" | "offered">): string {
  return `${setting}: ${typeof offered === "string" ? offered : jsonText(offered)}`;
}

/**
 * Whether the released value stays, which is then noted. It stays where only tfsmith has changed, now or when the
 * same was first offered. Where the spec has changed too, it stays against a guess, and yields to what the spec states.
 */
export function keeps(since: Since, difference: Kept, isGuess: boolean): boolean {
  const { id, formerId = id, attribute, setting } = difference;
  const ids = [id, formerId];
  if (ids.some((one) => since.taken.has(one))) return false;
  if (isStated(since, attribute, setting)) {
    since.overruled.push(difference);
    return false;
  }
  const isSame = since.isSame && (attribute === undefined || !hasNewSettings(since, attribute));
  const offers = ids.flatMap((one) => (Object.hasOwn(since.offered, one) ? since.offered[one] : []));
  const wasOffered = offers.includes(offerText(difference));
  const stays = isSame || wasOffered || (isGuess && inferenceOn(since, attribute, setting)?.confidence !== "stated");
  if (stays) since.kept.push(difference);
  return stays;
}

/** Whether a setting of the object as a whole differs from the released one, and that stays. */
export function keepsOwn(since: Since, setting: string, released: unknown, offered: unknown, isGuess = false): boolean {
  const differs = jsonText(released) !== jsonText(offered);
  return differs && keeps(since, { id: since.id, setting, released, offered }, isGuess);
}
