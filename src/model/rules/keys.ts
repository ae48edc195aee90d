// What is guessed about the fields that address an object.
import type { Inference } from "../../shared/decision.js";
import type { Side } from "../schemas/shape.js";
import { byName } from "./evidence.js";

/** An optional id in the create's body, which is left to the server. */
export function ownId(sent: Side | undefined): Inference<true> | undefined {
  if (!sent || sent.required || !/^(id|uuid)$/i.test(sent.place.join())) return undefined;
  const named = byName(sent.place.join(), "an id that the server assigns", sent.schema);
  return { rule: "own-id", value: true, ...named, evidence: `${named.evidence}, and the create does not require it` };
}

/** A key that the update has too, and that it would not rename. */
export function fixedKey({ schema: { pointer } }: Side, upserts: boolean): Inference<true> {
  const evidence = upserts
    ? "it is the object's key, and the update also creates, so another value would make a second object"
    : "it is the object's key, which an update only repeats";
  return { rule: "fixed-key", value: true, confidence: "likely", evidence, pointer };
}

/** A key by which an update finds the object in its body. */
export function keyInBody(operation: string, pointer: string | undefined): Inference<true> {
  const evidence = `${operation} finds the object by it, so with another value it would change another object`;
  return { rule: "key-in-update-body", value: true, confidence: "likely", evidence, pointer };
}
