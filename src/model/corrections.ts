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
  /** One whole sentence. */
  reason: string;
}
