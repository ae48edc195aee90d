// The settings that would put a skipped operation to use. The pipeline judges each, as it would the user's own.

import type { Config } from "../config/config-schema.js";
import type { Discovery } from "../discover/findings.js";
import { collectionOf, isFixed, isVersion, itemsBelow, routesOf, segmentsOf } from "../discover/routes.js";
import { stepsOf } from "../discover/steps.js";
import type { Operation } from "../load/spec.js";
import type { ProviderModel } from "../model/provider-model.js";
import { freeName } from "../shared/free-name.js";
import type { Setting } from "../shared/question.js";
import { singularWords } from "../vocabulary/words.js";
import { consequencesOf, type Trial } from "./alternatives.js";
import { type Candidate, otherValuesOf } from "./candidates.js";
import { collapsedCreates, isSpelledOut, spelledOut } from "./collapsed-paths.js";
import { type AnyResource, sectionOf } from "./context.js";
import { explainDecisions } from "./decisions.js";
import type { Alternative } from "./explanation.js";
import { explainResource } from "./objects.js";
import { callsThatMayChange, unusedWritesTo, usesIn } from "./operations.js";
import { sitesIn } from "./sites.js";

export interface Project {
  model: ProviderModel;
  discovery: Discovery;
  config: Config;
  trial: Trial;
}

export function waysToUse(project: Project, operation: Operation): Alternative[] {
  const { model } = project;
  const first = (candidates: Candidate[]): Alternative[] => {
    for (const candidate of candidates) {
      const alternative = attempt(project, operation, candidate);
      if (alternative) return [alternative];
    }
    return [];
  };
  // A guess at its calls would read and delete by the paths of other objects.
  if (collapsedCreates(model.spec).includes(operation))
    return isSpelledOut(model.spec, operation) ? [] : [spelledOut(model.spec, operation)];
  const found = first([...asFound(project, operation), ...despiteName(project, operation)]);
  if (found.length > 0) return found;
  const steps = model.resources.flatMap((resource) => first(asStepOf(model, resource, operation)));
  return [...steps, ...first(asNewResource(project, operation)), ...first(asAction(project, operation))];
}

/** The candidate with what follows from it, if the operation then has a use. */
function attempt({ model, trial }: Project, { id }: Operation, { settings, when }: Candidate): Alternative | undefined {
  const tried = trial(settings);
  const [use] = (tried && usesIn(tried).get(id)) || [];
  if (!tried || !use) return undefined;
  const [before, after] = [model, tried].map((one) => {
    const resource = one.resources.find(({ name }) => use.of === "resource" && name === use.name);
    return resource && explainResource({ model: one }, resource);
  });
  const said = `Write this ${when}.`;
  if (!after) return { effect: said, settings };
  if (before) return { effect: [said, ...consequencesOf(before, after)].join(" "), settings };
  // With no delete, `generate` would first ask what a destroy is to do.
  const answers = tried.questions
    .filter(({ kind }) => kind === "destroy")
    .flatMap(({ choices, recommended }) => choices.find(({ value }) => value === recommended)?.settings ?? [])
    .filter(({ path }) => path[1] === use.name);
  const unread = after.read ? "" : " It has no read operation, so drift is not detected.";
  return { effect: `${said}${unread} A destroy ${after.onDestroy}.`, settings: [...settings, ...answers] };
}

function selecting({ only }: Config, key: string): Setting[] {
  return only?.length ? [{ path: ["only"], value: [...only, key] }] : [];
}

/** An object that was found, and then left out. */
function asFound({ discovery, config }: Project, { id }: Operation): Candidate[] {
  const objects = discovery.objects.filter((one) => stepsOf(one).some(({ operation }) => operation.id === id));
  const found = [
    ...objects.map(({ name }) => ["resources", "resource", name] as const),
    ...discovery.dataSources
      .filter((one) => one.id === id)
      .map(({ name }) => ["data_sources", "data source", name] as const),
  ];
  return found.map(([section, what, name]) => ({
    settings: [{ path: [section, name, "exclude"], value: false }, ...selecting(config, name)],
    when: `to add the ${what} ${name}`,
  }));
}

/** A rule would take it for an object, but for its name. */
function despiteName({ model }: Project, { id }: Operation): Candidate[] {
  if (!model.rejections.some(({ operation, byName }) => operation === id && byName)) return [];
  return [{ settings: [{ path: ["objects", id], value: true }], when: "if it does create a lasting object" }];
}

function asStepOf(model: ProviderModel, resource: AnyResource, operation: Operation): Candidate[] {
  const { id, method } = operation;
  const section = sectionOf(model, resource);
  const weighed = explainDecisions({ model }, resource, [])
    .flatMap(otherValuesOf)
    .filter(({ settings: [one] }) => one?.value === id || Object.hasOwn(Object(one?.value), id))
    .map(({ settings }) => ({ settings, when: `if it is an operation of ${resource.name}` }));
  if (!unusedWritesTo(model, resource).includes(operation)) return weighed;
  const fields = sitesIn(resource.attributes)
    .filter((site) => callsThatMayChange(model, resource, site).includes(operation))
    .map(({ attribute }) => ({ path: [...section, "fields", attribute.path.join("."), "update"], value: id }));
  const isAtAddress = [resource.operations.read, resource.operations.update].some((one) =>
    one?.endsWith(` ${operation.path}`),
  );
  const deletes = method === "DELETE" && isAtAddress && !resource.delete;
  return [
    ...weighed,
    ...(fields.length > 0 ? [{ settings: fields, when: `if it changes ${resource.name} in place` }] : []),
    ...(deletes
      ? [{ settings: [{ path: [...section, "delete"], value: id }], when: `if it deletes one ${resource.name}` }]
      : []),
  ];
}

/** The operation with those around it: the create of its collection, and the calls at one item's address. */
function asNewResource({ model, discovery, config }: Project, operation: Operation): Candidate[] {
  const routes = routesOf(model.spec);
  const route = routes.of(operation);
  const isFree = (one: Operation | undefined) => (one && !usesIn(model).has(one.id) ? one : undefined);
  const collection = routes.at(collectionOf(route.segments));
  const isCreate =
    operation.method === "POST" || (operation.method === "PUT" && !isFree(collection?.methods.get("POST")));
  const writes = [
    collection?.methods.get("POST"),
    route.methods.get("PUT"),
    route.methods.get("POST"),
    route.methods.get("PATCH"),
  ];
  const create = isCreate ? operation : writes.find(isFree);
  if (!create) return [];
  const item = (create.method === "POST" && route === collection && itemsBelow(routes, route.segments)[0]) || route;
  // A second resource for the same objects would fight the first.
  if (
    usesIn(model)
      .get(item.methods.get("GET")?.id ?? "")
      ?.some(({ of, role }) => of === "resource" && role === "read")
  )
    return [];
  const at = (method: string) => (operation.method === method ? operation : isFree(item.methods.get(method)));
  const update = [at("PATCH"), at("PUT")].find((one) => one && one !== create);
  const taken = [...model.resources, ...model.dataSources, ...discovery.objects, ...discovery.dataSources];
  const name = freeName(
    [nameOf(create)],
    (wanted) => taken.some((one) => one.name === wanted) || Object.hasOwn(config.resources ?? {}, wanted),
  );
  const reads = [...new Set([item.methods.get("GET"), collection?.methods.get("GET")].filter(Boolean)), undefined];
  return reads.map((read) => {
    const steps = Object.entries({ create, read, update, delete: at("DELETE") });
    const settings = steps.flatMap(([role, step]) => (step ? { path: ["resources", name, role], value: step.id } : []));
    return {
      settings: [...settings, ...selecting(config, name)],
      when: "to make it a resource, if it creates a lasting object",
    };
  });
}

function asAction({ config }: Project, operation: Operation): Candidate[] {
  if (["GET", "HEAD", "OPTIONS", "TRACE"].includes(operation.method)) return [];
  const name = freeName([nameOf(operation)], (wanted) => Object.hasOwn(config.actions ?? {}, wanted));
  const when = "to offer it as an action, which needs Terraform 1.14 or later";
  return [{ settings: [{ path: ["actions", name], value: operation.id }], when }];
}

/** The last two words of its path. */
function nameOf(operation: Operation): string {
  const named = segmentsOf(operation).filter((one) => isFixed(one) && !isVersion(one.shape) && one.shape !== "actions");
  return (
    named
      .slice(-2)
      .flatMap(({ shape }) => singularWords(shape))
      .join("_") || "call"
  ).replace(/^(?=\d)/, "_");
}
