import type { ConfigFile } from "../config/parse-config.js";
import type { SettingPath } from "../config/problems.js";
import { isMapping } from "../config/schema-shape.js";
import { splitPointer } from "../load/pointer.js";
import type { ProviderModel } from "../model/provider-model.js";
import type { Decision } from "../shared/decision.js";
import { memoize, memoizeWeakly } from "../shared/memoize.js";
import { type AnyDataSource, type AnyResource, type Context, sectionOf } from "./context.js";
import type { ExplainedDecision, Reason } from "./explanation.js";
import { type Site, withElements } from "./sites.js";

/** An object's decisions, with the names and places by which a user knows them. */
export function explainDecisions(
  context: Context,
  owner: AnyResource | AnyDataSource,
  sites: readonly Site[],
): ExplainedDecision[] {
  const { decisions = [] } = owner;
  if (decisions.length === 0) return [];
  const section = sectionOf(context.model, owner);
  const sightings = ("keys" in owner && context.sightings?.get(owner.key)) || [];
  const byId = new Map(sites.toReversed().flatMap((site) => withElements(site.attribute).map(({ id }) => [id, site])));
  return decisions.flatMap((decision) => {
    const { attribute: id, setting, value, by, inferred } = decision;
    const site = id === undefined ? undefined : byId.get(id);
    const field = site?.attribute.path.join(".") ?? (id === undefined ? undefined : pathOf(id));
    // Only these say why a field is no attribute.
    if (field !== undefined && !site && !["exclude", "flatten", "constant"].includes(setting)) return [];
    const path = [...section, ...(field === undefined ? [] : ["fields", field]), ...setting.split(".")];
    const at = inferred?.pointer === undefined ? undefined : context.placeOf?.(inferred.pointer);
    const where = whereOf(context, decision);
    const extension = splitPointer(pointerIn(decision) ?? "").keys.findLast((key) => /^(x-|description$)/.test(key));
    return {
      attribute: site?.name ?? field,
      setting,
      value,
      by,
      where,
      extension,
      improve:
        by === "release" && setting !== "name"
          ? improvementOn(context.model, owner, site?.name ?? field ?? (setting === "lookup" ? setting : ""))
          : undefined,
      path,
      inferred: inferred && { ...inferred, at },
      seen: sightings.find(({ settings }) => settings.some((one) => isSameSetting(one.path, path.slice(2)))),
    };
  });
}

/** The parts of `gone` are one decision. */
const isSameSetting = (path: readonly string[], own: readonly string[]) =>
  own.every((key, at) => path[at] === key) && (path.length === own.length || own[0] === "gone");

/** An attribute goes with the nearest improvement around it. A name, and an object that no rule finds, have none. */
function improvementOn(model: ProviderModel, owner: AnyResource | AnyDataSource, attribute = ""): string | undefined {
  const inList = "arguments" in owner && attribute !== "" && !attribute.startsWith(`${owner.items}.`) && owner.items;
  const names = [owner.key, inList, ...attribute.split(".")].filter(Boolean);
  const ids = names.map((_, at) => names.slice(0, names.length - at).join("."));
  return ids.find((id) => model.improvements.some((one) => one.id === id));
}

/** The dotted path in the API that an attribute's id stands for, without the marks of a variant or a parameter. */
function pathOf(id: string): string {
  return splitPointer(`#/${id}`)
    .keys.map((name) => name.replace(/^\?\w+:|^[({](.*)[)}]$/, "$1"))
    .join(".");
}

const pointerIn = ({ where = "" }: Decision) => /^the spec, at (.*)/s.exec(where)?.[1];

/** `file:line`, for a setting in `tfsmith.yaml` and for an extension alike. */
function whereOf({ placeOf, saved }: Context, decision: Decision): string | undefined {
  const { by, where = "" } = decision;
  const pointer = pointerIn(decision);
  if (by === "extension") return pointer === undefined || !placeOf ? where : placeOf(pointer);
  const shown = /:\d+: (.*)/s.exec(where)?.[1];
  return saved && shown !== undefined ? linesIn(saved)(shown) : undefined;
}

/** One pattern may reach thousands of fields. */
const linesIn = memoizeWeakly((file: ConfigFile) =>
  memoize((shown) => {
    const path = pathIn(file.config, shown.replace(/\[(\d+)\]/g, ".$1"));
    return path && file.where(path).replace(/(:\d+): .*/s, "$1");
  }),
);

/** The keys that a dotted path stands for, where a key may hold dots itself. Nothing if the settings lack it. */
function pathIn(settings: unknown, dotted: string): SettingPath | undefined {
  for (const [key, inner] of typeof settings === "object" && settings ? Object.entries(settings) : []) {
    const rest = key === dotted ? [] : dotted.startsWith(`${key}.`) && pathIn(inner, dotted.slice(key.length + 1));
    if (rest) return [Array.isArray(settings) ? Number(key) : key, ...rest];
  }
  return undefined;
}

/** A value as `tfsmith.yaml` could have it, on one line. */
export function valueText(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(valueText).join(", ")}]`;
  if (typeof value !== "object" || value === null) return value === "" ? '""' : String(value);
  const entries = Object.entries(value).filter(([, one]) => one !== undefined);
  return `{${entries.map(([key, one]) => `${key}: ${valueText(one)}`).join(", ")}}`;
}

/** A value that was weighed. A section that only switches one thing on is that thing. */
export function choiceText(value: unknown): string {
  const [entry, ...others] = isMapping(value) ? Object.entries(value) : [];
  return entry?.[1] === true && others.length === 0 ? entry[0] : valueText(value);
}

export function extensionText(key: string | undefined): string {
  return key === "description" ? "a marker in its description" : `${key ?? "an extension"} in the spec`;
}

/** Why a setting has its value, according to whoever chose it. */
export function reasonOf({ setting, value, by, where, extension, improve, inferred, seen }: ExplainedDecision): Reason {
  const line = `${setting}: ${valueText(value)}`;
  if (by === "rule" || (by === "assumed" && inferred?.value === value)) {
    const sources = inferred?.at ? [{ at: inferred.at, what: `what the rule ${inferred.rule} saw` }] : [];
    return { because: inferred?.evidence ?? `a rule chose ${line}`, sources };
  }
  const because = {
    config: `tfsmith.yaml says ${line}`,
    assumed: `${line} is assumed, as the recommended answer to a question`,
    probe: `the probe saw ${seen ? `that ${seen.text}` : "the API behave so"}, and saved ${line}`,
    extension: `${extensionText(extension)} means ${line}`,
    release: improve
      ? `the last release had ${line}, and a released provider keeps its decisions`
      : `the lock keeps ${line} from an earlier run`,
  }[by];
  return { because, sources: where ? [{ at: where, what: line }] : [] };
}
