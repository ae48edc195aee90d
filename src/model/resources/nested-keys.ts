// The runtime addresses an object by root attributes. A key that the API nests is written in its place, and copied up.
import { blankAttribute, type Walk } from "../attributes/walk.js";
import { settingsOf } from "../decisions.js";
import type { Attribute } from "../provider-model.js";
import { placeText, samePlace } from "../spelling.js";
import { isInput } from "../tree.js";

const standInId = ({ wire }: Attribute) => `~given:${placeText(wire)}`;

/** Gives each nested key an input inside the object that holds it, unless that object has been flattened. */
export function addStandIns(walk: Walk, roots: Attribute[], identifiers: Iterable<Attribute>): void {
  for (const key of identifiers) {
    const holder = roots.find(({ type, wire }) => type === "Object" && samePlace(wire, key.wire.slice(0, -1)));
    if (key.wire.length !== 2 || !isInput(key) || !holder || !isInput(holder)) continue;
    for (const one of [key, holder]) if (one.is.delete("Optional")) one.is.add("Required");
    // Whether a parent may be left out is also stated where it is written.
    settingsOf(walk, key.id, key.wire, []);
    const { type, format, pattern, min, max, doc, schemas } = key;
    const blank = blankAttribute(standInId(key), key.wire, key.wire.slice(1), ["Required", "URLOnly", "Immutable"]);
    if (key.is.has("Sensitive")) blank.is.add("Sensitive");
    holder.attributes.unshift({ ...blank, type, format, pattern, min, max, doc, schemas, enum: key.enum });
  }
}

/** Tells each such key where it is given, now that the attributes have names. */
export function linkStandIns(roots: readonly Attribute[]): void {
  for (const key of roots.filter(({ wire }) => wire.length === 2)) {
    for (const holder of roots) {
      const standIn = holder.attributes.find(({ id }) => id === standInId(key));
      if (standIn) key.givenAt = `${holder.name}.${standIn.name}`;
    }
  }
}

/** The attributes as Terraform's schema has them, where a key that is given elsewhere is an output. */
export function inSchema(roots: readonly Attribute[]): Attribute[] {
  return roots.map((one): Attribute => {
    if (one.givenAt === undefined) return one;
    const is: Attribute["is"] = new Set(one.is.has("Sensitive") ? ["Output", "Sensitive"] : ["Output"]);
    return { ...one, is, doc: `The same as \`${one.givenAt}\`.` };
  });
}
