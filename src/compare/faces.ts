// What changes in a type's further names, its schema version and the rest of its face.
import type { DeclaredDataSource, DeclaredResource } from "../model/provider-model.js";
import { breaking, compatible, type Difference } from "./difference.js";

type Declared = DeclaredResource | DeclaredDataSource;

export function faceFindings(was: Declared, now: Declared | undefined, provider: string): Difference[] {
  if (!now || !(was.face || now.face)) return [];
  const [before, after] = [was.face, now.face];
  const lacking = (ours: Declared, theirs: Declared) =>
    (ours.face?.names ?? [])
      .filter((name) => name !== theirs.name && !theirs.face?.names.includes(name))
      .map((name) => `\`${provider}_${name}\``)
      .join(", ");
  const [lost, gained] = [lacking(was, now), lacking(now, was)];
  const movesOnlyOf = (ours: Declared, theirs: Declared) =>
    (ours.face?.movedFrom ?? [])
      .filter((one) => !theirs.face?.movedFrom?.some((its) => its.type === one.type && its.provider === one.provider))
      .map((one) => `\`${one.type}\` of \`${one.provider}\``)
      .join(", ");
  const [closed, opened] = [movesOnlyOf(was, now), movesOnlyOf(now, was)];
  const sourceName = after?.sourceName ?? now.name;
  const parts = Object.keys(before?.identity?.attributes ?? {});
  return [
    lost && breaking("alias", `is no longer available as ${lost}`, `Change its type to \`${provider}_${now.name}\`.`),
    gained && compatible("alias", `is also available as ${gained}`),
    closed &&
      breaking("moved", `no longer takes a \`moved\` block from ${closed}`, "Apply the move before you upgrade."),
    opened && compatible("moved", `takes a \`moved\` block from ${opened}`),
    (before?.sourceName ?? now.name) !== sourceName &&
      breaking("source", `has a data source that is now \`${provider}_${sourceName}\``, "Change its type."),
    "keys" in now &&
      before?.schemaVersion !== undefined &&
      before.schemaVersion !== after?.schemaVersion &&
      breaking("version", "numbers its schema versions differently", "Remove its objects from state, and import them."),
    (parts.some((name) => !after?.identity?.attributes[name]) ||
      (before?.identity && before.identity.version !== after?.identity?.version)) &&
      breaking("identity", "has another identity", "Change your import blocks."),
    !before?.timeoutsBlock !== !after?.timeoutsBlock &&
      breaking(
        "timeouts",
        `now takes \`timeouts\` as ${after?.timeoutsBlock ? "a block" : "an attribute"}`,
        "Write it so.",
      ),
    before?.id !== undefined &&
      before.id !== after?.id &&
      breaking("id", "has another form of `id`", "Check what refers to it."),
  ].filter((finding) => typeof finding === "object");
}
