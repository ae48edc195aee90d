// A test passes only if it has made an update, so one whose usual values would change nothing gets others.

import type { Attribute, ProviderModel, Resource } from "../model/provider-model.js";
import { replaces } from "../model/resources/gaps.js";
import { isInput, isUpdatable } from "../model/tree.js";
import { Reference } from "./expressions.js";
import type { TestLifecycle } from "./index.js";
import { otherValues } from "./others.js";

const NO_FIELD = ["Shared", "Managing", "CreateOption", "URLOnly", "Retired"] as const;

export function withUpdate(model: ProviderModel, resource: Resource, lifecycle: TestLifecycle): TestLifecycle {
  const { subject, update, replace } = lifecycle;
  // A read shows a set's links, and may show none of their fields.
  if ((update && !resource.ownsLinks) || !isUpdatable(resource)) return lifecycle;
  const { values = {}, updates = {} } = model.tests[resource.key] ?? {};
  const isOpen = (one: Attribute) =>
    isInput(one) && !replaces(one) && !NO_FIELD.some((trait) => one.is.has(trait)) && !Object.hasOwn(updates, one.name);
  // A new key is a rename, which is the last resort.
  const isKey = ({ name }: Attribute) => Number(resource.keys.includes(name));
  for (const attribute of resource.attributes.filter(isOpen).sort((a, b) => isKey(a) - isKey(b))) {
    const { name, min } = attribute;
    const value = subject.values.get(name);
    // A test has one object to refer to. The update adds it, so that the import finds it and the destroy takes it out.
    if (Array.isArray(value) && (value[0] instanceof Reference || (update && resource.ownsLinks)) && !min) {
      const empty = { ...subject, values: new Map(subject.values).set(name, []) };
      return { ...lifecycle, subject: empty, update: update ?? subject.values };
    }
    // A value that the user gave may be the only one that is safe to use.
    const [other] = Object.hasOwn(values, name) ? [] : otherValues(attribute, value);
    if (other === undefined) continue;
    const changed = new Map(subject.values).set(name, other);
    return { ...lifecycle, update: changed, replace: replace && new Map(replace).set(name, other) };
  }
  return lifecycle;
}
