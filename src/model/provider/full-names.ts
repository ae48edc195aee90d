import type { Attribute, Resource } from "../provider-model.js";
import { inputsIn } from "../tree.js";
import { fullNameIn, itemCallOf, placeholdersIn } from "./links.js";

/** Finds the objects that the API knows by a path, such as projects/p/topics/t, and lets references to them take either form. */
export function linkFullNames(resources: readonly Resource[], toFields: ReadonlySet<Attribute>): void {
  const byName = new Map(resources.map((resource) => [resource.name, resource]));
  const referrers = resources.flatMap((owner) =>
    inputsIn(owner.attributes).flatMap(({ attribute, path }) => {
      const target = byName.get(attribute.refers?.resource ?? "");
      return target && attribute.type === "String" ? [{ owner, attribute, target, isRoot: !path.includes(".") }] : [];
    }),
  );
  for (const resource of resources) nameAfter(resource, resource.attributes.find(({ name }) => name === "name")?.doc);
  for (const { attribute, target } of referrers) nameAfter(target, attribute.doc);

  for (const { owner, attribute, target, isRoot } of referrers) {
    const parts = placeholdersIn(target.fullName ?? "");
    const held = target.attributes.find(({ name }) => name === attribute.refers?.attribute);
    const holdsFullName = toFields.has(attribute) && fullNameIn(held?.doc) !== undefined;
    if (!isRoot || !target.fullName || (held?.name !== parts.at(-1) && !holdsFullName)) continue;
    attribute.compare ??= "SameName";
    const form = target.fullName.replace(/\{[^{}]+\}$/, `{${attribute.name}}`);
    const foreign = parts.slice(0, -1).filter((part) => !owner.keys.includes(part));
    if ((holdsFullName || fullNameIn(attribute.doc)) && !attribute.is.has("URLOnly") && foreign.length === 0)
      attribute.fullName = form;
    else attribute.nameForm = foreign.reduce((text, part) => text.replace(`{${part}}/`, "*/"), form);
  }
}

/** Takes the end of the resource's own path for its full name, if a description shows a name of that form. */
function nameAfter(resource: Resource, doc: string | undefined): void {
  const described = fullNameIn(doc)?.replace(/\{[^{}]+\}|\*/g, "{}");
  const own =
    described &&
    resource.kind === "Owned" &&
    itemCallOf(resource)?.path.split("/").slice(-described.split("/").length).join("/");
  if (own && own.replace(/\{[^{}]+\}/g, "{}") === described) resource.fullName ??= own;
}
