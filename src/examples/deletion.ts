import type { Attribute } from "../model/provider-model.js";

const PROTECTION =
  /(^|_)(delet(e|ion)|termination)_(protect|lock)|(^|_)(prevent|disable|protect)_(\w+_)?(delet|destroy|termination)/;
const OWN_DELETION =
  /\b(before|until) (the|this) (object|resource) (is|can be) deleted|\bthis (object|resource) will be garbage.collected/i;

/** Whether a made-up value could keep the object from being deleted, or have the server delete it. */
export function bearsOnDeletion({ name, doc = "" }: Attribute): boolean {
  return PROTECTION.test(name) || OWN_DELETION.test(doc);
}
