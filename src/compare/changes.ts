import { argumentName, isSecretAt } from "../model/lookups.js";
import { isPlainHttp } from "../model/provider/endpoint.js";
import type { Attribute, DeclaredDataSource, DeclaredResource } from "../model/provider-model.js";
import { importKeysOf } from "../model/tree.js";
import { attributesOf, functionsOf, isListable, listArguments, operationAttributes, sourceOf } from "../model/views.js";
import { findingsOf, typeOf } from "./attributes.js";
import { behaviourChanges, wireChanges } from "./behaviour.js";
import {
  callChanges,
  dataSourceCallChanges,
  lookupCallChanges,
  operationCallChanges,
  refusesDestroy,
} from "./calls.js";
import { breaking, compatible, corrected, type Difference, quoted } from "./difference.js";
import { faceFindings } from "./faces.js";
import { type Pair, pairAttributes } from "./pairs.js";
import { routeFindings } from "./routes.js";
import type { Snapshot } from "./snapshot.js";

export type Bump = "none" | "patch" | "minor" | "major";

/** A difference that the provider's users can see. */
export interface Change {
  /** Such as `added`, `removed`, `renamed`, `type`, `required` or `validation`. */
  kind: string;
  breaking: boolean;
  /** Set when it ends a harm, or is what a safer default asks of users. Neither is breaking. */
  safety?: "correction" | "step";
  /** Set when the schema is the same, and the provider talks to the API in another way. By itself that is a patch. */
  behaviour?: true;
  of: "provider" | "resource" | "data source" | "ephemeral resource" | "action" | "list resource" | "function";
  /** Set when only the beta provider has the change. */
  beta?: boolean;
  /** The type's name in the older release, without the provider's. */
  name: string;
  /** The attribute's dotted path, if it is about one. */
  attribute?: string;
  /** A whole sentence, in Markdown. */
  text: string;
  /** What a user has to do about a breaking change. */
  remedy?: string;
}

/** How the lock remembers that a breaking change was allowed. */
export function idOf({ of, name, attribute, kind }: Pick<Change, "of" | "name" | "attribute" | "kind">): string {
  return `${of} ${[name, attribute].filter(Boolean).join(".")}: ${kind}`;
}

export function subjectOf(of: Change["of"], provider: string, name: string): string {
  const kind = `${of.charAt(0).toUpperCase()}${of.slice(1)}`;
  return of === "provider" ? "The provider" : `${kind} \`${of === "function" ? "" : `${provider}_`}${name}\``;
}

/** The resource that takes an older one's place: under its name, or else as its successor. */
export function successorIn<Now extends DeclaredResource>(
  was: DeclaredResource,
  resources: readonly Now[],
): Now | undefined {
  return (
    resources.find(({ name }) => name === was.name) ??
    resources.find(({ key, renamedFrom }) => key === was.key || renamedFrom === was.name)
  );
}

interface Member {
  attributes: Attribute[];
  /** Set for one that makes calls of its own. */
  declared?: DeclaredResource;
}

const namesOf = ({ name, aliases, face }: DeclaredResource) => [name, ...aliases, ...(face?.names ?? [])];
const byName = (all: readonly DeclaredResource[], memberOf: (one: DeclaredResource) => Member) =>
  new Map(all.flatMap((one) => namesOf(one).map((name) => [name, memberOf(one)] as const)));
const asOperation = (declared: DeclaredResource) => ({ attributes: operationAttributes(declared), declared });

/** The other things that a configuration can name, each with its arguments. */
const OTHER_KINDS: [Change["of"], (snapshot: Snapshot) => Map<string, Member>][] = [
  ["ephemeral resource", ({ ephemerals }) => byName(ephemerals, asOperation)],
  ["action", ({ actions }) => byName(actions, asOperation)],
  [
    "list resource",
    ({ resources }) => byName(resources.filter(isListable), (one) => ({ attributes: listArguments(one) })),
  ],
  [
    "function",
    ({ resources }) =>
      new Map(
        resources
          .flatMap((one) => namesOf(one).flatMap((name) => functionsOf({ ...one, name })))
          .map(({ name }) => [name, { attributes: [] }]),
      ),
  ],
];

/** Puts differences into words, each about one type of a provider. */
function reporter(provider: string, of: Change["of"], name: string) {
  const about = ({ says, part, ...finding }: Difference, attribute?: string): Change => {
    const within = attribute ? `\`${attribute}\`` : part;
    const text = `${subjectOf(of, provider, name)}${within ? `: ${within}` : ""} ${says}.`;
    return { ...finding, of, name, attribute, text };
  };
  const inAttributes = (pairs: Pair[], behaviour: (pair: Pair) => Difference[] = wireChanges) =>
    pairs.flatMap((pair) =>
      [...findingsOf(pair), ...behaviour(pair)].map((finding) => about(finding, (pair.before ?? pair.after)?.path)),
    );
  return { about, inAttributes };
}

const ADDED = compatible("added", "was added");
const REMOVED = breaking("removed", "was removed", "Take it out of your configuration.");

/** What users see when one resource takes the place of another, or when none does. */
export function resourceChanges(
  was: DeclaredResource,
  now: DeclaredResource | undefined,
  provider: string,
  of: Change["of"] = "resource",
): Change[] {
  const { about, inAttributes } = reporter(provider, of, was.name);
  const whole = [...resourceFindings(was, now, provider), ...faceFindings(was, now, provider)].map((finding) =>
    about(finding),
  );
  if (!now) return whole;
  const pairs = pairAttributes(was.attributes, now.attributes);
  const own = inAttributes(pairs, (pair) => behaviourChanges(pair, was.keys));
  // Its data source follows it, so only a break that the resource does not have is news.
  const lookups = was.read && now.read ? pairAttributes(sourceOf(withoutSecretKeys(was, now)), sourceOf(now)) : [];
  const derived = reporter(provider, "data source", was.name)
    .inAttributes(lookups)
    .filter((one) => one.breaking && !own.some((other) => other.breaking && other.attribute === one.attribute));
  return [
    ...whole,
    ...callChanges(was, now, pairs).map((finding) => about(finding)),
    ...own,
    ...derived,
    ...lookupChanges(was, now, provider),
  ];
}

/** The same for a data source. A list may take its attributes from a resource of its provider. */
export function dataSourceChanges(
  was: DeclaredDataSource,
  now: DeclaredDataSource | undefined,
  before: Pick<Snapshot, "resources">,
  after: Pick<Snapshot, "name" | "resources">,
): Change[] {
  const { about, inAttributes } = reporter(after.name, "data source", was.name);
  if (!now) return [about(REMOVED)];
  const pairs =
    was.of !== undefined && now.of !== undefined
      ? pairAttributes(was.arguments, now.arguments)
      : pairAttributes(attributesOf(withoutSecretKeys(was, now), before.resources), attributesOf(now, after.resources));
  const deprecations = now.deprecated && !was.deprecated ? [compatible("deprecated", "is deprecated")] : [];
  const whole = [...deprecations, ...faceFindings(was, now, after.name), ...dataSourceCallChanges(was, now, pairs)];
  return [
    ...whole.map((finding) => about(finding)),
    ...inAttributes(pairs),
    ...lookupChanges(was, now, after.name).filter(({ behaviour, safety }) => behaviour ?? safety),
  ];
}

/** To stop finding an object by what has turned out to be a secret is a correction, and no break. */
function withoutSecretKeys<Owner extends DeclaredResource | DeclaredDataSource>(was: Owner, now: Owner): Owner {
  if (!was.lookup) return was;
  const open = (paths: string[]) => paths.filter((path) => !isSecretAt(now.attributes, path));
  const by = open(was.lookup.by);
  return { ...was, lookup: by.length > 0 ? { ...was.lookup, by, within: open(was.lookup.within) } : undefined };
}

/** What a lookup by natural keys has gained, and how its calls have changed. What it has lost shows in its arguments. */
function lookupChanges<Owner extends DeclaredResource | DeclaredDataSource>(
  was: Owner,
  now: Owner,
  provider: string,
): Change[] {
  const gained = (part: "by" | "within") =>
    quoted(now.lookup?.[part].filter((path) => !was.lookup?.[part].includes(path)).map(argumentName));
  const what = "keys" in now ? "its object, as can an import," : "its object";
  const { by = [], within = [] } = was.lookup ?? {};
  const secrets = quoted([...by, ...within].filter((path) => isSecretAt(now.attributes, path)).map(argumentName));
  const findings = [
    secrets && corrected("lookup", `no longer finds its object by the secret ${secrets}`, "Use the key instead."),
    gained("by") && compatible("lookup", `can now find ${what} by ${gained("by")}`),
    was.lookup && gained("within") && compatible("lookup", `can now narrow its search by ${gained("within")}`),
    ...(was.lookup && now.lookup ? lookupCallChanges(was.lookup, now.lookup) : []),
  ];
  const { about } = reporter(provider, "data source", was.name);
  return findings.flatMap((finding) => (finding ? about(finding) : []));
}

export function changesBetween(before: Snapshot, after: Snapshot): Change[] {
  const about = (of: Change["of"], name: string, finding: Difference, attribute?: string) =>
    reporter(after.name, of, name).about(finding, attribute);

  const changes = providerFindings(before, after).map(([setting, finding]) => about("provider", "", finding, setting));
  const succeeded = new Set<DeclaredResource>();
  for (const was of before.resources) {
    const now = successorIn(was, after.resources);
    if (now) succeeded.add(now);
    changes.push(...resourceChanges(was, now, after.name));
  }
  const fresh = after.resources.filter((now) => !succeeded.has(now));
  changes.push(...fresh.map(({ name }) => about("resource", name, ADDED)));

  for (const was of before.dataSources) {
    const now = after.dataSources.find(({ name }) => name === was.name);
    changes.push(...dataSourceChanges(was, now, before, after));
  }
  for (const [of, membersOf] of OTHER_KINDS) {
    const [ours, theirs] = [membersOf(before), membersOf(after)];
    for (const [name, was] of ours) {
      const now = theirs.get(name);
      // The behaviour of one that is also a resource has been compared already.
      const isOwn = now && was.declared && !before.resources.some(({ key }) => key === was.declared?.key);
      const pairs = now ? pairAttributes(was.attributes, now.attributes) : [];
      const calls =
        isOwn && was.declared && now.declared ? operationCallChanges(was.declared, now.declared, pairs) : [];
      changes.push(
        ...(now ? calls : [REMOVED]).map((finding) => about(of, name, finding)),
        ...reporter(after.name, of, name).inAttributes(pairs, isOwn ? wireChanges : () => []),
      );
    }
    // Those that come with a new resource are no news of their own.
    const isNews = (name: string) =>
      !ours.has(name) && (of === "action" || of === "ephemeral resource" || fresh.length === 0);
    changes.push(...[...theirs.keys()].filter(isNews).map((name) => about(of, name, ADDED)));
  }
  const known = new Set(before.dataSources.map(({ name }) => name));
  const added = after.dataSources.filter(({ name }) => !known.has(name));
  return [
    ...changes.filter((change) => !isUnpublished(change, before)),
    ...added.map(({ name }) => about("data source", name, ADDED)),
  ];
}

/** The runtime adds `secret_values` to a data source or an action. The first did not, so it has none to lose. */
function isUnpublished({ kind, name, attribute }: Change, { runtime, resources, dataSources }: Snapshot): boolean {
  if (runtime !== undefined || kind !== "removed" || attribute !== "secret_values") return false;
  const own = [...resources, ...dataSources].filter((one) => one.name === name);
  return !own.some(({ attributes }) => attributes.some((one) => one.name === attribute));
}

function providerFindings(before: Snapshot, after: Snapshot): [string | undefined, Difference][] {
  const lacking = (ours: Snapshot, theirs: Snapshot) => ours.settings.filter((name) => !theirs.settings.includes(name));
  const findings = [
    ...lacking(before, after).map((name) => [
      name,
      breaking("removed", "was removed", "Take it out of the provider block."),
    ]),
    ...lacking(after, before).map((name) => [name, compatible("added", "was added")]),
  ] as [string | undefined, Difference][];
  if (before.name !== after.name) {
    findings.push([
      undefined,
      breaking("renamed", `is now called \`${after.name}\``, "Import your objects under the new types."),
    ]);
  }
  if (before.endpoint !== undefined && before.endpoint !== after.endpoint) {
    const says = `had the default ${before.endpoint}, and now has ${after.endpoint ?? "none"}`;
    findings.push([
      "endpoint",
      (isPlainHttp(before.endpoint) ? corrected : breaking)("default", says, "Set it, to keep the old one."),
    ]);
  }
  return [...findings, ...routeFindings(before, after)];
}

function resourceFindings(was: DeclaredResource, now: DeclaredResource | undefined, provider: string): Difference[] {
  if (!now)
    return [breaking("removed", "was removed", "Before you upgrade, take it out of state with a `removed` block.")];
  const identityOf = (one: DeclaredResource) =>
    importKeysOf(one)
      .map((key) => `${key} (${one.attributes.filter(({ name }) => name === key).map(typeOf)})`)
      .join(", ");
  const moves = `Change its type, and add a \`moved\` block from \`${provider}_${was.name}\` to \`${provider}_${now.name}\`.`;
  const isRenamed = was.name !== now.name;
  const dropped = was.aliases.filter((alias) => !now.aliases.includes(alias));
  return [
    isRenamed && !now.aliases.includes(was.name) && breaking("renamed", `is now \`${provider}_${now.name}\``, moves),
    isRenamed &&
      now.aliases.includes(was.name) &&
      compatible("deprecated", `is deprecated in favour of \`${provider}_${now.name}\``),
    dropped.length > 0 &&
      breaking(
        "alias",
        `is no longer available as \`${provider}_${dropped.join(", ")}\``,
        "Change its type, and add a `moved` block.",
      ),
    was.read &&
      !now.read &&
      breaking("unread", "can no longer be read or imported, and has no data source", "Stop using its data source."),
    (identityOf(was) !== identityOf(now) || was.importFormats.some((format) => !now.importFormats.includes(format))) &&
      breaking(
        "import",
        `is now imported and identified by ${identityOf(now) || "nothing"}`,
        "Change your import blocks.",
      ),
    was.id !== undefined && was.id !== now.id && breaking("id", "has another form of `id`", "Check what refers to it."),
    !was.delete &&
      now.delete &&
      (refusesDestroy(was)
        ? compatible("destroy", "can now be destroyed")
        : breaking(
            "destroy",
            "is now deleted by a destroy, which used to leave it",
            "Use a `removed` block to keep it.",
          )),
    was.delete && !now.delete && breaking("destroy", "is no longer deleted by a destroy", "Delete it by other means."),
    now.deprecated && !was.deprecated && compatible("deprecated", "is deprecated"),
  ].filter((finding) => typeof finding === "object");
}

/** The version step. `differs` says whether anything that is shipped differs at all. */
export function bumpOf(changes: readonly Change[], differs: boolean): Bump {
  if (changes.some((change) => change.breaking)) return "major";
  if (changes.some((change) => !change.behaviour)) return "minor";
  return differs || changes.length > 0 ? "patch" : "none";
}

/** Whether a change is to what a destroy does, or to how an object is found. Those can lose an object. */
export function isOfDeleteOrKey({ kind }: Change): boolean {
  return /^((harmful )?(delete|destroy)\b|(key|import)$)/.test(kind);
}
