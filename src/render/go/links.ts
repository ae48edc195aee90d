import type { Attribute, ElementCall } from "../../model/provider-model.js";
import { jsonText } from "../../model/schemas/scalars.js";
import { place } from "./attributes.js";
import { callLiteral, updateLiteral } from "./calls.js";
import { block, flag, inline, lines, strings, text } from "./literal.js";

export function targetLiteral(target: Attribute["target"]): string | undefined {
  return (
    target &&
    block("&api.Target", [
      ["Read", callLiteral("api.Call", target.read)],
      ["Fields", strings(target.fields)],
    ])
  );
}

export function listUpdatesLiteral(attributes: readonly Attribute[]): string | undefined {
  const literals = attributes.flatMap(({ name, listUpdate }) => {
    if (!listUpdate) return [];
    const { replace, add, change, remove, clear, keys, deletes, target } = listUpdate;
    return block("", [
      ["Attribute", text(name)],
      ["Replace", replace && updateLiteral("&api.Call", replace)],
      ["Add", add && elementCallLiteral(add)],
      ["Change", change && elementCallLiteral(change)],
      ["Remove", remove && elementCallLiteral(remove)],
      ["Clear", clear && updateLiteral("&api.Call", clear)],
      ["Keys", strings(keys)],
      ["Deletes", flag(deletes)],
      ["Target", targetLiteral(target)],
    ]);
  });
  return lines("[]api.ListUpdate", literals);
}

function elementCallLiteral({ call, fields, batch }: ElementCall): string {
  const written = fields.map((field) =>
    inline("", [
      ["Place", place(field.place)],
      ["From", text(field.from)],
      ["Constant", field.from === undefined ? text(jsonText(field.constant)) : undefined],
      ["Quoted", flag(field.quoted)],
    ]),
  );
  return block("&api.ElementCall", [
    ["Call", updateLiteral("api.Call", call)],
    ["Fields", written.length > 0 ? `[]api.ElementField{${written.join(", ")}}` : undefined],
    ["Batch", batch ? String(batch) : undefined],
  ]);
}
