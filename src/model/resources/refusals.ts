// Marks the attributes for which a plan fails, where it would otherwise replace the object.
import type { ConfiguredApi } from "../../decide/configured.js";
import type { ApiObject } from "../../discover/findings.js";
import { infer } from "../decisions.js";
import { itemStepOf } from "../provider/links.js";
import type { Attribute, Resource } from "../provider-model.js";
import { doubtedCall, ownElements } from "../rules/refusals.js";
import { gapsOf, mayReplace } from "./gaps.js";
import type { WithSettings } from "./list-updates.js";
import { withSentence } from "./setters.js";

/** A rule or the probe knows only that the update cannot change a field. */
const isSaidToReplace = ({ decisions }: Resource, { id }: Attribute) =>
  decisions.some(
    ({ attribute, setting, value, by }) =>
      attribute === id && setting === "immutable" && value && by !== "rule" && by !== "probe",
  );

/** It comes after the lists have their calls. Like those, it does not depend on which other resources the provider has. */
export function addRefusals(api: ConfiguredApi, all: readonly WithSettings[]): void {
  const objects = [...all.map(({ built }) => built.finding), ...api.leftOut];
  const typeOf = (object: ApiObject) => {
    const name = all.find(({ built }) => built.finding === object)?.built.name;
    return name && `${api.provider.name}_${name}`;
  };
  for (const [at, { built: owner, settings }] of all.entries()) {
    const item = owner.kind === "Owned" && !api.resources[at]?.settings.immutable ? itemStepOf(owner) : undefined;
    for (const root of owner.attributes.filter((one) => mayReplace(owner, one))) {
      // Another key is another object.
      const isOpen = item && !owner.keys.includes(root.name) && !root.is.has("Parent") && !isSaidToReplace(owner, root);
      const found = isOpen ? (doubtedCall(owner, root) ?? ownElements(item, root, objects, typeOf)) : undefined;
      if (found) {
        const { way, ...inferred } = found;
        infer(owner, root.id, "on_change", inferred);
        root.doc = withSentence(root.doc, way);
      }
      if ((settings.get(root)?.on_change ?? found?.value) !== "refuse") continue;
      const stale = new Set(gapsOf(owner).map(({ text }) => text));
      root.is.add("NoReplace");
      owner.remarks = [...owner.remarks.filter(({ text }) => !stale.has(text)), ...gapsOf(owner)];
    }
  }
}
