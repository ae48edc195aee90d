import { isPlainHttp } from "../model/provider/endpoint.js";
import type { Attribute, DeclaredResource } from "../model/provider-model.js";
import { importKeysOf } from "../model/tree.js";
import { attributesOf, functionsOf, isListable, listArguments, lookupOf, operationAttributes } from "../model/views.js";
import { breaking, compatible, corrected, type Difference, findingsOf, typeOf } from "./attributes.js";
import { pairAttributes } from "./pairs.js";
import type { Snapshot } from "./snapshot.js";

export type Bump = "none" | "patch" | "minor" | "major";

/** A difference that the provider's users can see. */
export interface Change {
  /** Such as `added`, `removed`, `renamed`, `type`, `required` or `validation`. */
  kind: string;
  breaking: boolean;
  /** Set when it ends a harm, or is what a safer default asks of users. Neither is breaking. */
  safety?: "correction" | "step";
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

const operationsIn = (all: readonly DeclaredResource[]) =>
  new Map(all.flatMap((one) => namesOf(one).map((name) => [name, operationAttributes(one)] as const)));
const namesOf = ({ name, aliases }: DeclaredResource) => [name, ...aliases];

/** The other things that a configuration can name, each with its arguments. */
const OTHER_KINDS: [Change["of"], (snapshot: Snapshot) => Map<string, Attribute[]>][] = [
  ["ephemeral resource", ({ ephemerals }) => operationsIn(ephemerals)],
  ["action", ({ actions }) => operationsIn(actions)],
  [
    "list resource",
    ({ resources }) =>
      new Map(resources.filter(isListable).flatMap((one) => namesOf(one).map((name) => [name, listArguments(one)]))),
  ],
  [
    "function",
    ({ resources }) =>
      new Map(
        resources
          .flatMap((one) => namesOf(one).flatMap((name) => functionsOf({ ...one, name })))
          .map(({ name }) => [name, []]),
      ),
  ],
];

export function changesBetween(before: Snapshot, after: Snapshot): Change[] {
  const about = (
    of: Change["of"],
    name: string,
    attribute: string | undefined,
    { says, ...finding }: Difference,
  ): Change => {
    const subject = subjectOf(of, after.name, name) + (attribute ? `: \`${attribute}\`` : "");
    return { ...finding, of, name, attribute, text: `${subject} ${says}.` };
  };
  const inAttributes = (of: Change["of"], name: string, was: Attribute[], now: Attribute[]) =>
    pairAttributes(was, now).flatMap((pair) =>
      findingsOf(pair).map((finding) => about(of, name, (pair.before ?? pair.after)?.path, finding)),
    );

  const changes = providerFindings(before, after).map(([setting, finding]) => about("provider", "", setting, finding));
  const succeeded = new Set<DeclaredResource>();
  for (const was of before.resources) {
    const now = successorIn(was, after.resources);
    if (now) succeeded.add(now);
    const own = now ? inAttributes("resource", was.name, was.attributes, now.attributes) : [];
    changes.push(
      ...resourceFindings(was, now, after.name).map((finding) => about("resource", was.name, undefined, finding)),
      ...own,
    );
    // Its data source follows it, so only a break that the resource does not have is news.
    const derived = was.read && now?.read ? inAttributes("data source", was.name, lookupOf(was), lookupOf(now)) : [];
    changes.push(
      ...derived.filter(
        (one) => one.breaking && !own.some((other) => other.breaking && other.attribute === one.attribute),
      ),
    );
  }
  const fresh = after.resources.filter((now) => !succeeded.has(now));
  changes.push(...fresh.map(({ name }) => about("resource", name, undefined, compatible("added", "was added"))));

  for (const was of before.dataSources) {
    const now = after.dataSources.find(({ name }) => name === was.name);
    if (!now) {
      changes.push(
        about(
          "data source",
          was.name,
          undefined,
          breaking("removed", "was removed", "Take it out of your configuration."),
        ),
      );
      continue;
    }
    if (now.deprecated && !was.deprecated)
      changes.push(about("data source", was.name, undefined, compatible("deprecated", "is deprecated")));
    const follows = was.of !== undefined && now.of !== undefined;
    const [ours, theirs] = follows
      ? [was.arguments, now.arguments]
      : [attributesOf(was, before.resources), attributesOf(now, after.resources)];
    changes.push(...inAttributes("data source", was.name, ours, theirs));
  }
  for (const [of, membersOf] of OTHER_KINDS) {
    const [ours, theirs] = [membersOf(before), membersOf(after)];
    for (const [name, was] of ours) {
      const now = theirs.get(name);
      const removal = about(
        of,
        name,
        undefined,
        breaking("removed", "was removed", "Take it out of your configuration."),
      );
      changes.push(...(now ? inAttributes(of, name, was, now) : [removal]));
    }
    // Those that come with a new resource are no news of their own.
    const isNews = (name: string) =>
      !ours.has(name) && (of === "action" || of === "ephemeral resource" || fresh.length === 0);
    changes.push(
      ...[...theirs.keys()].filter(isNews).map((name) => about(of, name, undefined, compatible("added", "was added"))),
    );
  }
  const known = new Set(before.dataSources.map(({ name }) => name));
  const added = after.dataSources.filter(({ name }) => !known.has(name));
  return [
    ...changes,
    ...added.map(({ name }) => about("data source", name, undefined, compatible("added", "was added"))),
  ];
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
  return findings;
}

export function refusesDestroy({ delete: remove, onDestroy, kind }: DeclaredResource): boolean {
  return !remove && (onDestroy ? onDestroy === "Refuse" : kind !== "Singleton");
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
        `no longer answers to \`${provider}_${dropped.join(", ")}\``,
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
  return changes.length > 0 ? "minor" : differs ? "patch" : "none";
}
