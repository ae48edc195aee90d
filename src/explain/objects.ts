import { parentsOf } from "../model/lookups.js";
import type { Attribute } from "../model/provider-model.js";
import { importKeysOf, isInput } from "../model/tree.js";
import { attributesOf, lookupOf } from "../model/views.js";
import { type AnyDataSource, type AnyResource, type Context, resourcesOf } from "./context.js";
import { explainDecisions, reasonOf } from "./decisions.js";
import type {
  ExplainedAttribute,
  ExplainedDataSource,
  ExplainedDecision,
  ExplainedResource,
  Reason,
} from "./explanation.js";
import { onChangeOf, reasonFor, refusesDestroy, whyNoDestroy } from "./on-change.js";
import { fieldsAt, hiddenBy, placeIn, type Site, sitesIn } from "./sites.js";

export function explainResource(context: Context, resource: AnyResource): ExplainedResource {
  const { name, operations, attributes, read } = resource;
  const sites = sitesIn(attributes);
  const decisions = explainDecisions(context, resource, sites);
  const owner = { ...context, resource, decisions };
  const fieldOf = (key: string) => {
    const { wire = [], readAs = wire, is } = attributes.find((one) => one.name === key) ?? {};
    // One that no read shows at its place in the request is a parameter and no more.
    if (is?.has("NeverRead") && readAs === wire && wire.length > 1) return key;
    const site = key.includes(".") ? sites.find((one) => one.name === key) : undefined;
    return (site ? placeIn("read", site) : is?.has("URLOnly") ? wire : readAs).join(".") || key;
  };
  const named = (resource.lookup?.by ?? []).map((path) => [...parentsOf(resource), path]);
  return {
    name,
    create: operations.creates[0] ?? "",
    creates: operations.creates,
    read: operations.read ?? null,
    update: operations.update ?? null,
    fieldUpdates: operations.fieldUpdates,
    delete: operations.delete ?? null,
    findings: context.sightings?.get(resource.key) ?? [],
    onDestroy: destroyOf(resource),
    keys: importKeysOf(resource),
    attributes: sites.map((site) => ({
      ...explainAttribute(context, site, decisions),
      onChange: onChangeOf(resource, site),
      reason: reasonFor(owner, site),
    })),
    lookups: (read ? [importKeysOf(resource), ...named] : []).map((keys) => keys.map(fieldOf)),
    decisions,
  };
}

function destroyOf(resource: AnyResource): string {
  if (refusesDestroy(resource)) return `fails, because ${whyNoDestroy(resource)}`;
  if (resource.deletionPolicy === "abandon")
    return "leaves the object as it is, unless you set another deletion_policy";
  if (resource.delete) return `calls ${resource.delete.operation}`;
  return resource.onDestroy === "Reset" ? "undoes each value that was configured" : "leaves the object as it is";
}

export function explainDataSource(context: Context, source: AnyDataSource): ExplainedDataSource {
  const resources = resourcesOf(context.model);
  const listed = resources.find(({ name }) => name === source.of);
  return explainRead(context, source, attributesOf(source, resources), listed);
}

/** The data source that a resource has under its own name. */
export function explainLookup(context: Context, resource: AnyResource): ExplainedDataSource {
  return explainRead(context, { name: resource.name, read: resource.read }, lookupOf(resource), resource);
}

function explainRead(
  context: Context,
  source: AnyDataSource | Pick<AnyResource, "name" | "read">,
  attributes: Attribute[],
  of: AnyResource | undefined,
): ExplainedDataSource {
  const sites = sitesIn(attributes);
  const isAboutReads = ({ attribute, setting }: ExplainedDecision) =>
    attribute === undefined ? !("key" in source) && /^(key|read|lookup)\b/.test(setting) : setting === "sensitive";
  const decisions = [
    ...("key" in source ? explainDecisions(context, source, sites) : []),
    ...(of ? explainDecisions(context, of, sites).filter(isAboutReads) : []),
  ];
  return {
    name: source.name,
    read: source.read?.operation ?? "",
    of: of?.name ?? null,
    attributes: sites.map((site) => explainAttribute(context, site, decisions)),
    decisions,
  };
}

function explainAttribute({ placeOf }: Context, site: Site, decisions: ExplainedDecision[]): ExplainedAttribute {
  const { attribute, name } = site;
  const { is, type, schemas } = attribute;
  const hider = hiddenBy(site);
  const schema = schemas.create ?? schemas.update ?? schemas.read ?? schemas.parameter;
  return {
    name,
    fields: fieldsAt(site),
    input: isInput(attribute) && attribute.givenAt === undefined,
    required: is.has("Required") && attribute.givenAt === undefined,
    sensitive: hider !== undefined,
    ordered: type === "List" || type === "Set" ? is.has("Ordered") : null,
    onChange: null,
    hidden: hider && whyHidden(site, hider, decisions),
    at: schema && placeOf?.(schema.pointer),
  };
}

function whyHidden(site: Site, hider: Site, decisions: ExplainedDecision[]): Reason {
  const { is, twinOf } = hider.attribute;
  const decision = decisions.find((one) => one.attribute === hider.name && one.setting === "sensitive" && one.value);
  const otherwise = !is.has("Managing")
    ? "it holds a secret, or derives from one"
    : twinOf
      ? `it is the write-only form of ${twinOf}`
      : "it is there to hold secrets";
  const reason = decision ? reasonOf(decision) : { because: otherwise, sources: [] };
  if (hider === site) return reason;
  return { ...reason, because: `it is inside ${hider.name}, all of which is sensitive because ${reason.because}` };
}
