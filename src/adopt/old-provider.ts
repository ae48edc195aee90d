// Reads what `terraform providers schema -json` prints.
import { z } from "zod";
import { showPath } from "../config/problems.js";
import { InputError } from "../shared/errors.js";
import { byKey } from "../shared/order.js";

/** A provider that is to be taken over, as its schema shows it. */
export interface OldProvider {
  /** Such as `registry.terraform.io/acme/shop`. */
  address: string;
  /** What its types start with. */
  name: string;
  arguments: OldAttribute[];
  resources: OldType[];
  dataSources: OldType[];
  /** The names of its functions, ephemeral resources and actions, each after the word for its kind. */
  others: string[];
}

export interface OldType {
  /** Without the provider's. */
  name: string;
  version: number;
  attributes: OldAttribute[];
  identity?: { version: number; attributes: OldAttribute[] };
}

export type TypeName = "string" | "number" | "bool" | "dynamic" | "object" | "list" | "set" | "map";

export interface OldAttribute {
  name: string;
  /** From the outside in: a list of strings is `["list", "string"]`. */
  type: TypeName[];
  role: "required" | "optional" | "output";
  isComputed: boolean;
  isSensitive: boolean;
  isWriteOnly: boolean;
  isBlock: boolean;
  /** Set for a list or a set that holds one element at most. */
  isOne: boolean;
  /** The fields of the innermost type, if that is an object. */
  attributes: OldAttribute[];
}

type Type = string | [string, unknown, ...unknown[]];

const type: z.ZodType<Type> = z.union(
  [
    z.enum(["string", "number", "bool", "dynamic"]),
    z.tuple([z.enum(["list", "set", "map"]), z.lazy(() => type)]),
    z.tuple([z.literal("object"), z.lazy(() => z.record(z.string(), type))], z.unknown()),
    z.tuple([z.literal("tuple"), z.unknown()]),
  ],
  "expected a type of Terraform's",
);
const flag = z.boolean().default(false);
const nesting = {
  nesting_mode: z.enum(["single", "group", "list", "set", "map"]),
  min_items: z.number().default(0),
  max_items: z.number().default(0),
};
const attribute = z.object({
  type: type.optional(),
  get nested_type() {
    return z.object({ ...nesting, attributes: z.record(z.string(), attribute).optional() }).optional();
  },
  required: flag,
  optional: flag,
  computed: flag,
  sensitive: flag,
  write_only: flag,
});
const attributes = z.record(z.string(), attribute).optional();
const block = z.object({
  attributes,
  get block_types() {
    return z.record(z.string(), z.object({ ...nesting, block: block.optional() })).optional();
  },
});
const version = z.int().min(0).default(0);
const schemas = z.record(z.string(), z.object({ version, block })).default({});
const named = z.record(z.string(), z.unknown()).default({});
const provider = z.object({
  provider: z.object({ block: block.optional() }).optional(),
  resource_schemas: schemas,
  data_source_schemas: schemas,
  resource_identity_schemas: z.record(z.string(), z.object({ version, attributes })).default({}),
  ephemeral_resource_schemas: named,
  action_schemas: named,
  functions: named,
});
const document = z.object({ format_version: z.string(), provider_schemas: z.record(z.string(), z.unknown()) });

const ADVICE = 'In a configuration that uses the old provider, run "terraform providers schema -json".';

/** `wanted` picks one of several providers, by its address or the end of that. */
export function parseOldProvider(text: string, file: string, wanted?: string): OldProvider {
  const refuse = (cause: string) => new InputError(`${file} is no provider's schema: ${cause}.\n${ADVICE}`);
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch {
    // The parser's message quotes the file, which may be a state with secrets.
    throw refuse(text.trim() === "" ? "it is empty" : "it is not JSON, or is cut off");
  }
  const { data } = document.safeParse(json);
  if (!data) throw refuse(whatItIs(json));
  if (!/^[01]\./.test(data.format_version))
    throw new InputError(`${file} has format ${data.format_version}, and this tfsmith reads format 1.`);
  const addresses = Object.keys(data.provider_schemas).sort();
  if (addresses.length === 0) throw refuse("it holds no provider");
  const address = chooseProvider(addresses, file, wanted);
  try {
    const { data: found, error } = provider.safeParse(data.provider_schemas[address]);
    if (found) return providerOf(address, found, file);
    const [issue] = error.issues;
    throw refuse(`${showPath((issue?.path ?? []).map(String)) || address}: ${issue?.message}`);
  } catch (error) {
    throw error instanceof RangeError ? refuse("it is nested too deeply") : error;
  }
}

function whatItIs(json: unknown): string {
  const has = (key: string) => Object.hasOwn(Object(json), key);
  if (has("openapi") || has("swagger")) return "it is an API description";
  if (has("terraform_version")) return "it is a state or a plan";
  return has("format_version") && !has("provider_schemas")
    ? "it holds no provider"
    : 'it lacks "format_version" or "provider_schemas"';
}

function chooseProvider(addresses: readonly string[], file: string, wanted: string | undefined): string {
  const [address, rival] = addresses.filter((one) => wanted === undefined || `/${one}`.endsWith(`/${wanted}`));
  if (address !== undefined && rival === undefined) return address;
  const problem = address === undefined ? `has no provider ${wanted}` : "holds several providers";
  const lines = addresses.map((one) => `  ${one}`);
  throw new InputError([`${file} ${problem}. Name one of these with --provider:`, ...lines].join("\n"));
}

function providerOf(address: string, found: z.output<typeof provider>, file: string): OldProvider {
  const types = [...Object.keys(found.resource_schemas), ...Object.keys(found.data_source_schemas)];
  if (Object.keys(found.resource_schemas).length === 0)
    throw new InputError(`${file}: ${address} has no resources, so there is nothing to take over.`);
  // The last part of the address may be another, as with a beta provider.
  const name = types[0]?.split("_")[0] ?? "";
  const stray = types.find((one) => !/^[a-z][a-z0-9]*_[a-z_][a-z0-9_]*$/.test(one) || !one.startsWith(`${name}_`));
  if (stray !== undefined) {
    throw new InputError(
      `${file}: a generated provider cannot have the type ${JSON.stringify(stray)}. All its types have one prefix ` +
        "of lower case letters and digits, then an underscore and a name. Take that type out of the file.",
    );
  }
  const typesOf = (all: z.output<typeof schemas>, identities: typeof found.resource_identity_schemas = {}) =>
    Object.entries(all)
      .sort(byKey)
      .map(([full, one]): OldType => {
        const identity = identities[full];
        return {
          name: full.slice(name.length + 1),
          version: one.version,
          attributes: membersOf(one.block),
          identity: identity && { version: identity.version, attributes: membersOf(identity) },
        };
      });
  const others = (kind: string, all: object) =>
    Object.keys(all).map((one) => `${kind}.${kind === "function" ? one : one.slice(name.length + 1)}`);
  return {
    address,
    name,
    arguments: membersOf(found.provider?.block),
    resources: typesOf(found.resource_schemas, found.resource_identity_schemas),
    dataSources: typesOf(found.data_source_schemas),
    others: [
      ...others("action", found.action_schemas),
      ...others("ephemeral", found.ephemeral_resource_schemas),
      ...others("function", found.functions),
    ].sort(),
  };
}

const PLAIN = { isComputed: false, isSensitive: false, isWriteOnly: false, isBlock: false, isOne: false };

function membersOf({ attributes = {}, block_types: blocks = {} }: z.output<typeof block> = {}): OldAttribute[] {
  const members = [
    ...Object.entries(attributes).map(([name, one]): [string, OldAttribute] => {
      const role = one.required ? "required" : one.optional || !one.computed ? "optional" : "output";
      const shape = one.nested_type ? nested(one.nested_type, one.nested_type) : typed(one.type ?? "dynamic", role);
      const traits = { isComputed: one.computed, isSensitive: one.sensitive, isWriteOnly: one.write_only };
      return [name, { ...PLAIN, name, role, ...traits, ...shape }];
    }),
    ...Object.entries(blocks).map(([name, one]): [string, OldAttribute] => {
      const role = one.min_items > 0 ? "required" : "optional";
      return [name, { ...PLAIN, name, role, isBlock: true, ...nested(one, one.block) }];
    }),
  ];
  return members.sort(byKey).map(([, one]) => one);
}

type Shape = Pick<OldAttribute, "type" | "attributes"> & { isOne?: boolean };

function nested(
  { nesting_mode: mode, max_items: most }: z.output<z.ZodObject<typeof nesting>>,
  inner: z.output<typeof block> | undefined,
): Shape {
  const type: TypeName[] = mode === "single" || mode === "group" ? ["object"] : [mode, "object"];
  return { type, isOne: most === 1, attributes: membersOf(inner) };
}

/** The fields of an object's type have no roles of their own. */
function typed(type: Type, role: OldAttribute["role"]): Shape {
  if (typeof type === "string") return { type: [type as TypeName], attributes: [] };
  const [kind, inner] = type;
  if (kind === "tuple") return { type: ["dynamic"], attributes: [] };
  if (kind !== "object") {
    const element = typed(inner as Type, role);
    return { ...element, type: [kind as TypeName, ...element.type] };
  }
  const own = role === "output" ? role : "optional";
  const fields = Object.entries(inner as Record<string, Type>).sort(byKey);
  return {
    type: ["object"],
    attributes: fields.map(([name, field]) => ({ ...PLAIN, name, role: own, ...typed(field, own) })),
  };
}
