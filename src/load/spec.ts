/**
 * The one dialect that every later stage reads, whatever version the document had.
 * Whatever was a JSON object's keys is sorted here, so the order of a file never reaches the output.
 */
export interface Spec {
  title: string;
  version: string;
  description?: string;
  servers: Server[];
  securitySchemes: SecurityScheme[];
  /** Sorted by path, then by method. */
  operations: Operation[];
  extensions: Extensions;
  /** What was wrong with the document but did not stop it from loading. */
  warnings: Warning[];
  /** What it was read from, after any overlays. Only `load` looks inside. */
  document: Readonly<Record<string, unknown>>;
}

export interface Warning {
  message: string;
  pointer?: string;
}

/** The `x-` keys of a part of the document. */
export type Extensions = Readonly<Record<string, unknown>>;

export interface Server {
  /** May be relative, and may hold `{variables}`. */
  url: string;
  name?: string;
  variables: { name: string; default?: string; enum?: string[]; description?: string }[];
}

export type SecurityScheme = { id: string; description?: string; extensions: Extensions } & (
  | { type: "apiKey"; in: "header" | "query" | "cookie"; name: string }
  | { type: "http"; scheme: string }
  | { type: "oauth2"; tokenUrl?: string; refreshUrl?: string; flows: string[]; scopes: string[] }
  | { type: "openIdConnect"; discoveryUrl: string }
  | { type: "mutualTLS" }
);

export interface Operation {
  /** `METHOD /path`, with the path as keyed in the document. */
  id: string;
  /** In upper case. */
  method: string;
  /** The path to call: the key without any `#fragment` or `?query`. */
  path: string;
  pointer: string;
  operationId?: string;
  summary?: string;
  description?: string;
  tags: string[];
  deprecated: boolean;
  /** The path item's and the operation's own. Every `{name}` in the path has one. */
  parameters: Parameter[];
  body?: Body;
  /** Sorted by status. */
  responses: Response[];
  /** Alternatives, each a list of scheme ids that are needed together. The document's default is filled in. */
  security: string[][];
  /** For each of those alternatives, the scopes by scheme. */
  scopes?: ReadonlyMap<string, string[]>[];
  /** Set when the operation itself says that it has no security. */
  waivesSecurity?: boolean;
  /** Set only when the operation or its path overrides the document's servers. */
  servers?: Server[];
  /** The path item's and the operation's own. */
  extensions: Extensions;
  /** For one that `tfsmith.yaml` adds: the ids of the spec's operations that it is made from. */
  madeFrom?: string[];
  /** For one of the calls that an operation's body tells apart: that operation. It is not among the spec's own. */
  whole?: Operation;
  /** Why the operation cannot be used, such as a `$ref` to a parameter that leads nowhere. */
  broken?: string;
}

/** How a value is written as text. With nothing set, it is its location's usual style, exploded. */
export interface Serialisation {
  /** `json` is for a value whose content is JSON. */
  style?: "label" | "matrix" | "deepObject" | "cookie" | "json";
  /** What separates the elements of a list, or the names and values of an object. Without it they are exploded. */
  separator?: string;
  allowReserved?: boolean;
  /** It is the whole query string, and its name is not sent. */
  whole?: boolean;
}

export interface Parameter extends Serialisation {
  name: string;
  /** An operation's own are never in the body. That is for a field which a later stage treats as a parameter. */
  in: "path" | "query" | "header" | "cookie" | "body";
  /** For one in the body, the field that holds it, unless it is at the top. */
  envelope?: string;
  required: boolean;
  description?: string;
  deprecated: boolean;
  schema: Schema;
  extensions: Extensions;
}

export interface Body {
  required: boolean;
  /** Every media type on offer: JSON first, then merge patch, JSON Patch, forms and the rest. */
  contents: Content[];
}

export interface Content {
  mediaType: string;
  /** A wildcard media type counts as JSON unless its schema is binary. */
  encoding: "json" | "merge-patch" | "json-patch" | "form" | "multipart" | "other";
  schema: Schema;
  /** A whole document of this type, if the spec gives one. */
  example?: unknown;
  /** The media types that the spec states for the parts of a multipart body, by name. */
  parts?: ReadonlyMap<string, string>;
  /** The fields of a form or a multipart body for which the spec states how they are written, by name. */
  styles?: ReadonlyMap<string, Serialisation>;
}

export interface Response {
  /** `200`, `2XX` or `default`. */
  status: string;
  description?: string;
  /** The best media type on offer. Absent when no body is declared. */
  content?: Content;
  /** Header names, in lower case. */
  headers: string[];
  extensions: Extensions;
}

export type SchemaType = "string" | "integer" | "number" | "boolean" | "array" | "object";

/**
 * A node of the schema graph, which may have cycles. `$ref` is followed, `allOf` is merged and
 * null is taken out of unions. Children are resolved on first use, and are then the same objects.
 */
export interface Schema {
  readonly pointer: string;
  /** Equal for all uses of one definition, however they are wrapped. Walks detect cycles by it. */
  readonly definition: string;
  /** The component's name, or the file's for a schema that is a whole file. */
  readonly name?: string;
  readonly title?: string;
  readonly description?: string;
  /** Inferred from the other keywords when it is not stated. Absent for any value, and for a union of unlike types. */
  readonly type?: SchemaType;
  readonly format?: string;
  readonly nullable: boolean;
  readonly readOnly: boolean;
  readonly writeOnly: boolean;
  readonly deprecated: boolean;
  /** Without null. A `const` is an enum of one. */
  readonly enum?: readonly unknown[];
  readonly default?: unknown;
  readonly example?: unknown;

  readonly pattern?: string;
  readonly minLength?: number;
  readonly maxLength?: number;
  readonly minimum?: number;
  readonly maximum?: number;
  readonly exclusiveMinimum: boolean;
  readonly exclusiveMaximum: boolean;
  readonly minItems?: number;
  readonly maxItems?: number;
  readonly uniqueItems: boolean;

  /** Sorted by name. For a union, only those declared beside it. */
  readonly properties: ReadonlyMap<string, Schema>;
  readonly required: ReadonlySet<string>;
  /** `additionalProperties`, when it is a schema or `true`. */
  readonly values?: Schema;
  /** `additionalProperties` is false. */
  readonly closed?: boolean;
  readonly items?: Schema;
  /** Two or more alternatives, from `oneOf`, `anyOf`, a list of types or a discriminator's subtypes; else none. */
  readonly variants: readonly Variant[];
  /** The property that tells the variants apart. */
  readonly discriminator?: string;

  readonly extensions: Extensions;
  /** Why nothing is known of this schema, such as a `$ref` that leads nowhere. */
  readonly broken?: string;
}

export interface Variant {
  schema: Schema;
  /** The discriminator's value for this variant. */
  tag?: string;
  /** Set where nothing states the tag, so that it is the schema's name. */
  isImplied?: boolean;
  /** Set for the `defaultMapping`, which stands for no value, and for any that no other variant has. */
  isDefault?: boolean;
}
