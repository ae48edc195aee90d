// An option of the create describes the act of creating, such as sending a mail, and is no property of the object.
import type { Attribute } from "./provider-model.js";

export function makeOption({ is }: Attribute): void {
  is.add("CreateOption").add("CreateOnly").add("NeverRead");
  for (const trait of ["Immutable", "UpdateOnly", "ClearedIfOmitted", "Nullable"] as const) is.delete(trait);
}
