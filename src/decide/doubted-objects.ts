// Calls that have the pattern of an object, and that a rule turned down for their name alone.

import { suggest } from "../config/nearest.js";
import type { ConfigFile } from "../config/parse-config.js";
import { authorOf, fail } from "../config/problems.js";
import type { Discovery, Skipped } from "../discover/findings.js";
import { discover } from "../discover/index.js";
import { nounOf, segmentsIn } from "../discover/routes.js";
import type { Spec } from "../load/spec.js";
import type { Question } from "../shared/question.js";
import { singularWords } from "../vocabulary/words.js";
import type { GivenNames } from "./configured.js";
import type { Channel } from "./field-usage.js";

const pathOf = (operation: string) => ["objects", operation];

/** The findings, with the calls that `objects` vouches for taken as objects whatever their names. */
export function withConfirmed(
  spec: Spec,
  discovery: Discovery,
  file: ConfigFile,
  given: GivenNames,
  channel: Channel,
): Discovery {
  const answers = Object.entries(file.config.objects ?? {});
  const doubted = discovery.rejections.flatMap(({ operation, byName }) => (byName ? operation : []));
  const notes: string[] = [];
  // The file is checked against the beta provider, which has everything.
  for (const [id, isObject] of channel.isStable ? [] : answers) {
    const path = pathOf(id);
    const isFound = discovery.objects.some((object) => object.id === id);
    if (doubted.includes(id) || file.by(path) === "assumed" || (isObject && isFound)) continue;
    const why = isFound
      ? "its operations already make it a resource, whatever its name. To leave it out, set exclude: true on the resource."
      : spec.operations.some((one) => one.id === id)
        ? `it is skipped for another reason than its name. To make it a resource, declare it under "resources".`
        : `the spec has no operation "${id}".${suggest(id, doubted)}`;
    // A spec that has changed is no mistake in the file.
    if (isObject && !Object.hasOwn(given.resources, id)) fail(file, path, `cannot take effect: ${why}`);
    notes.push(`${file.where(path)}: has no effect: ${why}`);
  }

  const confirmed = new Set(answers.flatMap(([id, isObject]) => (isObject && doubted.includes(id) ? id : [])));
  const found = confirmed.size > 0 ? discover(spec, confirmed) : discovery;
  for (const { id, decisions } of found.objects.filter((object) => confirmed.has(object.id))) {
    Object.assign(decisions.find(({ setting }) => setting === "create") ?? {}, authorOf(file, pathOf(id)));
  }
  return { ...found, notes: [...found.notes, ...notes] };
}

/** One question for each such call that nothing uses and that `objects` does not speak of. */
export function doubtQuestions({ rejections }: Discovery, skipped: readonly Skipped[], file: ConfigFile): Question[] {
  const { objects = {}, actions = {}, ephemerals = {} } = file.config;
  const open = new Set(skipped.map(({ operation }) => operation));
  for (const id of [...Object.keys(objects), ...Object.values(actions), ...Object.values(ephemerals)])
    open.delete(id || "");
  return rejections
    .filter(({ operation, byName }) => byName && open.delete(operation))
    .map(({ operation, why }) => ({
      id: `object:${operation}`,
      kind: "object",
      text: `Does ${operation} create an object that Terraform should manage?`,
      evidence: [`It has the operations of a resource, but ${why}.`],
      resources: [singularWords(nounOf(segmentsIn(operation.replace(/^\S+ |[#?].*/g, "")))).join("_")],
      choices: [
        {
          value: "no",
          effect: "It is treated as an action or an event, and does not become a resource.",
          settings: [{ path: pathOf(operation), value: false }],
        },
        {
          value: "yes",
          effect: "It becomes a resource, and Terraform calls it whenever it creates or replaces one.",
          settings: [{ path: pathOf(operation), value: true }],
        },
      ],
      recommended: "no",
    }));
}
