// The resources that would undo each other's work, for the pages of both.
import { memoizeWeakly } from "../../shared/memoize.js";
import { shapeOf } from "../../shared/path-shape.js";
import type { Attribute, DeclaredResource, ProviderModel } from "../provider-model.js";
import { replaces } from "../resources/gaps.js";
import { subjectIn } from "../rules/list-updates.js";
import { samePlace } from "../spelling.js";
import { isInput, listCallsOf } from "../tree.js";
import { itemCallOf } from "./links.js";

/** Whole sentences in Markdown that say which other resources manage a part of the same thing. */
export function overlapNotes(model: ProviderModel, { name }: DeclaredResource): string[] {
  return notesOf(model).get(name) ?? [];
}

const notesOf = memoizeWeakly(({ name: provider, resources }: ProviderModel) => {
  const notes = new Map<string, string[]>();
  const note = ({ name }: DeclaredResource, text: string) => notes.set(name, [...(notes.get(name) ?? []), text]);
  const type = ({ name }: DeclaredResource) => `\`${provider}_${name}\``;
  const either = (all: DeclaredResource[]) =>
    new Intl.ListFormat("en-GB", { type: "disjunction" }).format(all.map(type));
  const parts = resources
    .filter(({ kind, iam }) => kind !== "Owned" && !iam)
    .map((part) => ({ part, shape: shapeOf(part.create[0]?.path ?? "") }));

  for (const owner of resources.filter(({ kind, ownsLinks }) => kind !== "Association" && !ownsLinks)) {
    const item = itemCallOf(owner);
    const prefix = item && `${shapeOf(item.path)}/`;
    const below = new Set(parts.filter(({ shape }) => prefix && shape.startsWith(prefix)).map(({ part }) => part));
    for (const attribute of owner.attributes.filter(isInput)) {
      const own = [
        ...owner.update.filter(({ only }) => only?.includes(attribute.name)),
        ...listCallsOf(attribute.listUpdate),
      ];
      const calls = own.map(({ operation }) => operation).filter((one) => one !== owner.operations.update);
      const others = (calls.length > 0 ? resources : [...below]).filter(
        (other) =>
          other !== owner &&
          (other.create.some(({ operation }) => calls.includes(operation)) ||
            (below.has(other) && holds(owner, attribute, other, prefix ?? ""))),
      );
      if (others.length === 0) continue;
      const name = `\`${attribute.name}\``;
      const outcome = replaces(attribute) ? "a change would replace the object" : "each would undo what the other does";
      const when = attribute.is.has("Required")
        ? `If you use that, list ${name} under \`ignore_changes\`, since`
        : `It is managed here only when it is set. Do not use the two together, since`;
      note(owner, `${name} can also be managed with ${either(others)}. ${when} ${outcome}.`);
      for (const other of others)
        note(
          other,
          `Do not use this resource together with ${name} of ${type(owner)} for the same object, since ${outcome}.`,
        );
    }
  }
  for (const set of resources.filter(({ ownsLinks }) => ownsLinks)) {
    const link = resources.find((one) => !one.ownsLinks && one.create[0]?.operation === set.create[0]?.operation);
    if (!link) continue;
    const apart =
      "Do not use the two together for the same object, since the set removes every link that it does not list.";
    note(link, `This resource leaves the object's other links alone. To own them all, use ${type(set)}. ${apart}`);
    note(set, `To add one link and leave the others alone, use ${type(link)}. ${apart}`);
  }
  return notes;
});

/** Whether a resource below an object is read from the attribute, or is named after that list. */
function holds(
  owner: DeclaredResource,
  attribute: Attribute,
  { read, create }: DeclaredResource,
  prefix: string,
): boolean {
  if (!attribute.elem || attribute.type === "Map") return false;
  const place = [...(owner.read?.unwrap ?? []), ...(attribute.readAs ?? attribute.wire)];
  if (read && read.operation === owner.read?.operation && samePlace(read.unwrap, place)) return true;
  const [noun = "", ...rest] = shapeOf(create[0]?.path ?? "")
    .slice(prefix.length)
    .split("/");
  return rest.every((segment) => segment === "{}") && subjectIn(noun) === subjectIn(attribute.name);
}
