import type { Operation, Schema } from "../../load/spec.js";
import type { Fields } from "../bodies/fields.js";
import type { ApiObject, Identifier, Place } from "../findings.js";
import type { Slot } from "./slots.js";

/** A value that addresses the object, before it is known where it comes from. */
export interface AddressPart extends Slot {
  /** `key` is the object's own key, or the last part of it; `part` is another part. */
  stands: "parent" | "part" | "key";
  /** Its place in the create's request, when that is already known. */
  sent?: Place;
  end?: Identifier["end"];
  /** The field that the configuration names for it. */
  stated?: Place;
  /** The calls take it in their query or their body. */
  isArgument?: boolean;
}

/** What is known of an object, each without its envelope. */
export interface Evidence {
  kind: ApiObject["kind"];
  creates: [Operation, ...Operation[]];
  /** What the first create sends and answers, what the read shows, and what the update sends. */
  sent?: Schema;
  answered?: Schema;
  shown?: Schema;
  updated?: Schema;
  /** The create sends the key alone, as its whole body or as the element of a list. */
  sendsKey: boolean;
  /** The create answers with the parent or with a job, whose key is not the object's. */
  answersOther: boolean;
  /** The create's job ends with the object. */
  hasResult: boolean;
  /** The answer's fields that lie outside its envelope, where an id may be the request's or a job's. */
  beside?: Fields;
  /** The answer has the signs of a job, though none that can be polled may be known. */
  mayBeJob: boolean;
  /** The object has a delete, a PUT or a PATCH. */
  isWritten: boolean;
  /** The values that a search of a list has to match. */
  searched: AddressPart[];
  read?: Operation;
}
