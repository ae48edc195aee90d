/** Stands for the run's random prefix, in any string. */
export const PREFIX = "{prefix}";

/** An attribute of another block. */
export class Reference {
  constructor(
    readonly block: Block,
    readonly attribute: string,
    /** Unset where it may name an object that the configuration does not make, as a repository's owner does. */
    readonly isOwn = true,
  ) {}
}

/** An attribute of the first element of a data source's list. */
export class Listed extends Reference {
  constructor(
    block: Block,
    attribute: string,
    readonly items: string,
    /** Stands in where the list is empty, as it is on the mock. */
    readonly otherwise: unknown,
  ) {
    super(block, attribute, false);
  }
}

/** A value that Terraform takes as a JSON string. */
export class Encoded {
  constructor(readonly value: unknown) {}
}

/** A secret, which an example takes from an input variable. */
export class Variable {
  constructor(readonly name: string) {}
}

/** By attribute. A value is JSON, in which a Reference, a Variable or an Encoded may stand. */
export type Values = Map<string, unknown>;

/** An object of a recipe is a `Map`, and one from `tfsmith.yaml` or from a read is plain. */
export function entriesOf(value: unknown): [string, unknown][] {
  if (value instanceof Map) return [...value];
  const isPlain = typeof value === "object" && !(value instanceof Reference || value instanceof Encoded);
  return isPlain ? Object.entries(value ?? {}) : [];
}

/** A resource or a data source in a configuration. */
export interface Block {
  mode: "resource" | "data" | "ephemeral" | "action";
  /** Without the provider's name. */
  type: string;
  values: Values;
  /** Set on the object that the configuration is about, and on its data sources. */
  isSubject: boolean;
  /** The dotted paths at which some of the values are written, in the place of their own names. */
  givenAt?: ReadonlyMap<string, string>;
  dependsOn?: Block;
  /** The attributes under `ignore_changes`. */
  ignores?: string[];
}
