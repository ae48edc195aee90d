/** A harmful call that the spec suggests or the settings name, and that the provider does without. */
export interface Correction {
  /** The provider's is the credential check. */
  of: "resource" | "data source" | "ephemeral resource" | "provider";
  /** Its name in Terraform, without the provider's. Empty for the provider. */
  name: string;
  /** `destroy` is one that no longer forgets the object. */
  role: "create" | "read" | "update" | "delete" | "list" | "check" | "destroy";
  /** The call that is not used, as `METHOD /path`. */
  operation?: string;
  /** Set when the update stays, and this key, by which it finds the object, replaces the object instead. */
  attribute?: string;
  /** One whole sentence. */
  reason: string;
}

export interface Stated extends Correction {
  /** The key of the resource, or nothing for the provider. */
  key?: string;
  /** The line of `tfsmith.yaml` that names the call, if one does. */
  where?: string;
}

/** A harmful call that the check of a finished resource found. */
export type Harm = Pick<Correction, "role" | "attribute" | "reason"> & { operation: string };
