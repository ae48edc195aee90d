import { distance } from "fastest-levenshtein";
import type { Attribute, ProviderModel } from "../model/provider-model.js";
import { isInput } from "../model/tree.js";
import type { Question } from "../shared/question.js";
import { typeOf } from "./attributes.js";
import { successorIn } from "./changes.js";
import { type Located, pairAttributes, parentOf } from "./pairs.js";
import type { Snapshot } from "./snapshot.js";

/** A question for each thing that has left the spec while one much like it has come. */
export function renameQuestions(model: ProviderModel, released: Snapshot): Question[] {
  const successors = new Set(released.resources.map((was) => successorIn(was, model.resources)));
  return released.resources.flatMap((was) => {
    const now = successorIn(was, model.resources);
    if (now) {
      return likelyRenames(was.attributes, now.attributes).map(([old, fresh]) =>
        ask(
          now.key,
          `${now.name}.${old.path}`,
          fresh.path,
          ["fields", fresh.attribute.path.join(".")],
          old.attribute.name,
        ),
      );
    }
    const names = (attributes: Attribute[]) => attributes.map(({ name }) => name);
    const [heir, rival] = model.resources.filter((other) => {
      const shared = names(other.attributes).filter((name) => names(was.attributes).includes(name));
      const isAlike = shared.length >= 0.75 * Math.max(was.attributes.length, other.attributes.length);
      return !successors.has(other) && other.renamedFrom === undefined && other.kind === was.kind && isAlike;
    });
    return heir && !rival ? [ask(heir.key, was.name, heir.name, [], was.name)] : [];
  });
}

function likelyRenames(before: Attribute[], after: Attribute[]): [Located, Located][] {
  const pairs = pairAttributes(before, after);
  const removed = pairs.flatMap((pair) => (pair.after ? [] : (pair.before ?? [])));
  const added = pairs.flatMap((pair) => (pair.before ? [] : (pair.after ?? [])));
  const isAlike = (a: Located, b: Located) =>
    parentOf(a.path) === parentOf(b.path) &&
    typeOf(a.attribute) === typeOf(b.attribute) &&
    isInput(a.attribute) === isInput(b.attribute);
  const soundsAlike = ({ attribute: { name: a } }: Located, { attribute: { name: b } }: Located) =>
    a.includes(b) || b.includes(a) || distance(a, b) <= Math.max(a.length, b.length) / 3;
  return removed.flatMap((old): [Located, Located][] => {
    const candidates = added.filter((fresh) => isAlike(old, fresh) && fresh.attribute.renamedFrom === undefined);
    const isSoleSwap = candidates.length === 1 && removed.filter((other) => isAlike(other, old)).length === 1;
    const [fresh, rival] = isSoleSwap ? candidates : candidates.filter((one) => soundsAlike(old, one));
    return fresh && !rival ? [[old, fresh]] : [];
  });
}

function ask(key: string, old: string, fresh: string, within: string[], formerName: string): Question {
  const path = ["resources", key, ...within, "renamed_from"];
  return {
    id: `rename:${old}`,
    kind: "rename",
    text: `Is "${fresh}" the new name of "${old}"?`,
    evidence: ["The old one was released and is no longer in the spec. The new one has the same shape."],
    resources: [key],
    choices: [
      {
        value: "renamed",
        effect: "The old name keeps working beside the new one, with a warning.",
        settings: [{ path, value: formerName }],
      },
      {
        value: "unrelated",
        effect: "The old one counts as removed, which is a breaking change.",
        settings: [{ path, value: false }],
      },
    ],
    recommended: "renamed",
  };
}
