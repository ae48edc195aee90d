import type { Attribute } from "../../model/provider-model.js";
import { callLiteral } from "./calls.js";
import { block, strings } from "./literal.js";

export function targetLiteral(target: Attribute["target"]): string | undefined {
  return (
    target &&
    block("&api.Target", [
      ["Read", callLiteral("api.Call", target.read)],
      ["Fields", strings(target.fields)],
    ])
  );
}
