// The schemas that the runtime derives from declarations, as Terraform sees them.
import type { Attribute, DeclaredDataSource, DeclaredResource, Trait } from "./provider-model.js";

/** What a resource's read returns, as outputs. */
function returned(attributes: readonly Attribute[]): Attribute[] {
  const isReturned = ({ is, readAs }: Attribute) => !is.has("NeverRead") || is.has("Retired") || readAs !== undefined;
  return attributes.filter((one) => isReturned(one) && !one.is.has("Constant")).map(asOutput);
}

function asOutput(attribute: Attribute): Attribute {
  const { elem, attributes, is } = attribute;
  const traits = is.has("Sensitive") ? (["Output", "Sensitive"] as const) : (["Output"] as const);
  return { ...attribute, is: new Set(traits), elem: elem && asOutput(elem), attributes: returned(attributes) };
}

/** The data source of a resource: what its read needs goes in, and the rest comes out. */
export function lookupOf({ attributes, keys, read }: DeclaredResource): Attribute[] {
  const isArgument = ({ name }: Attribute) => keys.includes(name) || !!read?.params.some(({ from }) => from === name);
  const args = attributes.filter(isArgument).map((key): Attribute => {
    const isNeeded = keys.includes(key.name) || key.is.has("Required");
    const role: Trait[] = key.is.has("Shared") ? ["Optional", "Shared"] : isNeeded ? ["Required"] : ["Optional"];
    return { ...key, default: undefined, conflicts: undefined, exactlyOneOf: undefined, is: new Set(role) };
  });
  return [...args, ...returned(attributes.filter((attribute) => !isArgument(attribute)))];
}

export function attributesOf(source: DeclaredDataSource, resources: readonly DeclaredResource[]): Attribute[] {
  if (source.items === undefined) return [...source.arguments, ...source.attributes];
  const listed = source.of === undefined ? undefined : resources.find(({ name }) => name === source.of);
  const base = { id: source.items, path: [], wire: [], attributes: [], schemas: {} };
  const fields = listed ? returned(listed.attributes) : source.attributes;
  const elem: Attribute = { ...base, name: "", type: "Object", is: new Set(), attributes: fields };
  const doc = "The elements of every page.";
  return [...source.arguments, { ...base, name: source.items, type: "List", is: new Set(["Output"]), elem, doc }];
}

/** Whether the provider may give the attribute a value. */
export function isComputed({ is }: Attribute): boolean {
  const always = (["Output", "Shared", "Retired", "Mirrored"] as const).some((trait) => is.has(trait));
  return always || (is.has("Optional") && !is.has("NeverRead") && !is.has("Variant"));
}
