// Reads the records that the other stages left on the model. Nothing here changes what is generated.
import { attributesOf, lookupOf } from "../model/views.js";
import { byRisk } from "../shared/harm.js";
import { tryOn } from "./alternatives.js";
import { candidatesFor, otherValuesOf } from "./candidates.js";
import { collapsedCreates, isSpelledOut, spelledOut } from "./collapsed-paths.js";
import { type AnyDataSource, type AnyResource, type Context, dataSourcesOf, resourcesOf } from "./context.js";
import type { ExplainedDataSource, ExplainedDecision, ExplainedResource, Explanation, Subject } from "./explanation.js";
import { guessesIn, guessesOf } from "./guesses.js";
import { explainDataSource, explainLookup, explainResource } from "./objects.js";
import { frozenBy } from "./on-change.js";
import { callsThatMayChange, explainOperation, usesIn } from "./operations.js";
import { sitesIn } from "./sites.js";
import { type Project, waysToUse } from "./unused-operations.js";

export function explainProvider(context: Context): Explanation {
  const { model } = context;
  return {
    provider: model.name,
    resources: resourcesOf(model).map((one) => explainResource(context, one)),
    dataSources: dataSourcesOf(model).map((one) => explainDataSource(context, one)),
    operations: model.spec.operations.map((one) => explainOperation(context, one)),
    rejections: model.rejections,
    guesses: guessesIn(model),
    alternatives: collapsedCreates(model.spec).flatMap((one) =>
      isSpelledOut(model.spec, one) ? [] : spelledOut(model.spec, one),
    ),
  };
}

export function explainSubject(project: Context & Project, subject: Subject): Explanation {
  const nothing = { resources: [], dataSources: [], operations: [], rejections: [], guesses: [], alternatives: [] };
  const found =
    subject.kind === "operation"
      ? aboutOperations(project, subject.operations)
      : subject.kind === "resource"
        ? aboutResource(project, subject.name, subject.attribute)
        : aboutDataSource(project, subject.name, subject.attribute);
  return { provider: project.model.name, subject, ...nothing, ...found };
}

const isWithin = (name: string | undefined, outer: string | undefined) =>
  outer === undefined || `${name}.`.startsWith(`${outer}.`);

function narrowed<Explained extends ExplainedResource | ExplainedDataSource>(
  whole: Explained,
  attribute?: string,
): Explained {
  return {
    ...whole,
    attributes: whole.attributes.filter(({ name }) => isWithin(name, attribute)),
    decisions: whole.decisions.filter((one) => isWithin(one.attribute, attribute)),
    ...("findings" in whole && { findings: whole.findings.filter((one) => isWithin(one.attribute, attribute)) }),
  };
}

/** The calls that an object makes, and the guesses about it or about one of its attributes. */
function around(context: Context, owner: AnyResource | AnyDataSource, of: string, attribute: string | undefined) {
  const { model } = context;
  const isCalled = (id: string) =>
    usesIn(model)
      .get(id)
      ?.some((use) => use.of === of && use.name === owner.name);
  const prefix = [of === "data source" && "data", owner.name, attribute].filter(Boolean).join(".");
  return {
    operations: model.spec.operations.filter(({ id }) => isCalled(id)).map((one) => explainOperation(context, one)),
    guesses: byRisk(guessesOf(model, owner).filter(({ subject }) => isWithin(subject, prefix))),
  };
}

function aboutResource(project: Context & Project, name: string, attribute: string | undefined): Partial<Explanation> {
  const { model } = project;
  const resource = resourcesOf(model).find((one) => one.name === name) as AnyResource;
  const whole = explainResource(project, resource);
  const site = sitesIn(resource.attributes).find((one) => one.name === attribute);
  // With no update, it is the object's decision on that which makes an attribute replace it.
  const lacksUpdate = site && frozenBy(site) && !site.attribute.is.has("Parent") && resource.update.length === 0;
  const isCause = (one: ExplainedDecision) =>
    one.attribute === attribute || (lacksUpdate && !one.attribute && ["update", "immutable"].includes(one.setting));
  const candidates = [
    ...(site ? candidatesFor(model, resource, site, false) : []),
    ...whole.decisions.filter(isCause).flatMap(otherValuesOf),
  ];
  const passedOver = site ? callsThatMayChange(model, resource, frozenBy(site) ?? site) : [];
  return {
    resources: [narrowed(whole, attribute)],
    rejections: passedOver.flatMap(({ id }) => model.rejections.find(({ operation }) => operation === id) ?? []),
    ...around(project, resource, "resource", attribute),
    alternatives: tryOn(project, resource, candidates, attribute),
  };
}

function aboutDataSource(
  project: Context & Project,
  name: string,
  attribute: string | undefined,
): Partial<Explanation> {
  const { model } = project;
  const resources = resourcesOf(model);
  const source = dataSourcesOf(model).find((one) => one.name === name);
  const resource = resources.find((one) => one.name === (source ? source.of : name));
  const owner = (source ?? resource) as AnyResource | AnyDataSource;
  const whole = "keys" in owner ? explainLookup(project, owner) : explainDataSource(project, owner);
  const attributes = "keys" in owner ? lookupOf(owner) : attributesOf(owner, resources);
  const site = sitesIn(attributes).find((one) => one.name === attribute);
  // What a data source shows of a resource is set on the resource.
  const holder = resource && site?.outer.length ? resource : owner;
  const candidates = [
    ...(site ? candidatesFor(model, holder, site, true) : []),
    ...whole.decisions.filter((one) => one.attribute === attribute).flatMap(otherValuesOf),
  ];
  return {
    dataSources: [narrowed(whole, attribute)],
    ...around(project, owner, "data source", attribute),
    alternatives: tryOn(project, holder, candidates, attribute?.replace(/^items\./, "")),
  };
}

function aboutOperations(project: Context & Project, ids: readonly string[]): Partial<Explanation> {
  const { model } = project;
  const operations = model.spec.operations.filter(({ id }) => ids.includes(id));
  const uses = ids.flatMap((id) => usesIn(model).get(id) ?? []);
  const namesOne = ({ value }: ExplainedDecision) => [value].flat().some((one) => ids.includes(one as string));
  const users = resourcesOf(model)
    .filter(({ name }) => uses.some((use) => use.of === "resource" && use.name === name))
    .map((resource) => {
      const whole = explainResource(project, resource);
      return {
        resource,
        explained: { ...whole, attributes: [], findings: [], decisions: whole.decisions.filter(namesOne) },
      };
    });
  const alternatives = [
    ...users.flatMap(({ resource, explained }) => tryOn(project, resource, explained.decisions.flatMap(otherValuesOf))),
    ...operations.flatMap((operation) => (usesIn(model).has(operation.id) ? [] : waysToUse(project, operation))),
  ];
  return {
    resources: users.map(({ explained }) => explained),
    operations: operations.map((one) => explainOperation(project, one)),
    rejections: model.rejections.filter(({ operation }) => ids.includes(operation)),
    alternatives: [...new Map(alternatives.map((one) => [JSON.stringify(one.settings), one])).values()],
  };
}
