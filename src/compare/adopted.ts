// A provider that was taken over counts as released, as far as its schema shows it.
import type { Fate } from "../config/takeover-settings.js";
import { type Change, subjectOf } from "./changes.js";
import type { Snapshot } from "./snapshot.js";

/** What `adopt` found, beside the release that it recorded. */
export interface Adopted {
  /** The old provider's address. */
  from: string;
  /** The data sources that were taken over. That of a resource goes by the resource's name. */
  dataSources: string[];
  /** What was not taken over. */
  left: LeftPart[];
  pairs: PairEvidence[];
}

export interface LeftPart {
  of: Change["of"];
  /** The type's name, without the provider's. Empty for the provider block. */
  name: string;
  attribute?: string;
}

/** Why an object, or one of its attributes, was given an old name. */
export interface PairEvidence {
  key: string;
  /** `Attribute.id`. */
  attribute?: string;
  name: string;
  evidence: string;
}

export type FateOf = (address: string) => Fate;

const PREFIXES: Partial<Record<Change["of"], string>> = { resource: "", "data source": "data" };

/** As `takeover` in `tfsmith.yaml` names it. */
export function addressOf({ of, name, attribute }: LeftPart): string {
  return [PREFIXES[of] ?? of.split(" ")[0], name, attribute].filter(Boolean).join(".");
}

/** The old code serves all of a type, or none of it. What was left is not generated, whatever a pattern says. */
export function fateOfPart(part: LeftPart, fateOf: FateOf): Fate {
  const whole = part.attribute && fateOf(addressOf({ ...part, attribute: undefined }));
  if (whole === "old_code") return whole;
  const own = fateOf(addressOf(part));
  return own === "generated" || (own === "old_code" && whole && part.of !== "provider") ? "pending" : own;
}

/** A schema has no calls, defaults, validation or import IDs, so to put these right is no change. */
const IN_SCHEMA =
  /^(added|removed|renamed|alias|unread|type|source|version|identity|timeouts|required|optional|read-only|settable|not-computed|sensitive|shown|deprecated)$/;

/** Whether a change from the release that `adopt` recorded is one for the old provider's users. */
export function isSeenByOldUsers(change: Change, { left, dataSources }: Adopted): boolean {
  const address = `${addressOf(change)}.`;
  const hadIt =
    change.of === "data source" ? dataSources.includes(change.name) : ["resource", "provider"].includes(change.of);
  if (left.some((part) => address.startsWith(`${addressOf(part)}.`))) return false;
  return hadIt ? IN_SCHEMA.test(change.kind) : change.kind === "added" && !change.breaking;
}

export function withoutOldCode(released: Snapshot, fateOf: FateOf): Snapshot {
  const isOurs = (of: Change["of"], name: string) => fateOf(addressOf({ of, name })) !== "old_code";
  return {
    ...released,
    resources: released.resources.filter(({ name }) => isOurs("resource", name)),
    dataSources: released.dataSources.filter(({ name }) => isOurs("data source", name)),
  };
}

/** To give something up breaks its users. The setting is the consent, so it is never refused. */
export function givenUp({ left }: Adopted, provider: string, fateOf: FateOf): Change[] {
  return left
    .filter((part) => fateOfPart(part, fateOf) === "given_up")
    .map((part) => ({
      ...part,
      kind: "given up",
      breaking: true,
      text: `${subjectOf(part.of, provider, part.name)}${part.attribute ? `: \`${part.attribute}\`` : ""} no longer works as it did.`,
      remedy:
        part.of === "resource" && !part.attribute
          ? "Before you upgrade, take it out of state with a `removed` block."
          : "Check the configurations that use it.",
    }));
}

/** Once a release has said so, it is no news. */
export function withoutGivenUp(adopted: Adopted, fateOf: FateOf): Adopted {
  return { ...adopted, left: adopted.left.filter((part) => fateOfPart(part, fateOf) !== "given_up") };
}

/** The addresses of what is neither taken over, nor served in another way, nor given up. */
export function pendingIn(adopted: Adopted | undefined, fateOf: FateOf): string[] {
  return (adopted?.left ?? []).filter((part) => fateOfPart(part, fateOf) === "pending").map(addressOf);
}
