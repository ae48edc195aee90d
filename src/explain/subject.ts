// Finds what a person means by a subject, however they spell it.
import { distance } from "fastest-levenshtein";
import type { Discovery } from "../discover/findings.js";
import type { Operation } from "../load/spec.js";
import type { Attribute, ProviderModel } from "../model/provider-model.js";
import { spellingOf } from "../model/spelling.js";
import { attributesOf, lookupOf } from "../model/views.js";
import { type AnyDataSource, type AnyResource, dataSourcesOf, resourcesOf } from "./context.js";
import { explainDecisions } from "./decisions.js";
import type { Subject } from "./explanation.js";
import { fieldsAt, sitesIn } from "./sites.js";

const MOST_NAMED = 5;
const OPERATION = /^(?:(get|put|post|patch|delete|head|options|trace|query)(?:\s+|:?(?=\/))|(?=\/))(.+)$/is;

/** The subject, or a sentence that says why there is none. */
export function findSubject(model: ProviderModel, discovery: Discovery, given: string): Subject | string {
  const text = given.trim().replace(/^(["'])(.*)\1$/s, "$2");
  const [, method, path] = OPERATION.exec(text) ?? [];
  if (path !== undefined) return findOperations(model.spec.operations, method?.toUpperCase(), path);

  // An index says nothing of the attribute: rules[0].port, labels["team"].
  const parts = text
    .replace(/\[[^\]]*\]/g, "")
    .split(/[.\s]+/)
    .filter(Boolean);
  const mode =
    /^(data|resource|ephemeral|action)$/.test(parts[0] ?? "") && parts.length > 1 ? parts.shift() : undefined;
  const [type = "", ...rest] = parts;
  const bare = type.toLowerCase().startsWith(`${model.name}_`) ? type.slice(model.name.length + 1) : type;
  const owners = ownersIn(model, mode);
  const named = <Named extends { name: string; key?: string }>(all: readonly Named[]) =>
    [type, bare].map((one) => all.find(({ name }) => name === one) ?? all.find(({ key }) => key === one)).find(Boolean);

  const owner = named(owners);
  const attribute = owner && rest.length > 0 ? findAttribute(owner.names(), rest, bare !== type) : undefined;
  if (owner && (rest.length === 0 || attribute)) return { kind: owner.kind, name: owner.name, attribute };
  const operations = model.spec.operations.filter(
    ({ operationId }) => operationId?.toLowerCase() === text.toLowerCase(),
  );
  if (operations.length > 0) return { kind: "operation", operations: operations.map(({ id }) => id) };
  if (owner) {
    const names = owner.names().map(([name]) => name);
    return `${owner.name} has no attribute "${rest.join(".")}".${nearest(rest.join("."), names)}`;
  }
  // What is one call, or was left out, is explained by its operation.
  const calls = [...model.ephemerals, ...model.actions].map(({ name, finding }) => ({ name, id: finding.id }));
  const call = named([...calls, ...discovery.objects, ...discovery.dataSources]);
  if (call) return { kind: "operation", operations: [call.id] };
  const names = [...owners, ...calls].map(({ name }) => name);
  const ids = mode ? [] : model.spec.operations.flatMap(({ operationId }) => operationId ?? []);
  const what = mode === "data" ? "data source" : "resource, data source or operation";
  return `There is no ${what} "${type}".${nearest(bare, [...names, ...ids])}`;
}

/** An attribute's name in Terraform, and then those in the API. */
type Names = [string, ...string[]];

function ownersIn(model: ProviderModel, mode: string | undefined) {
  const resources = resourcesOf(model);
  const ownerOf = (
    kind: "resource" | "data source",
    owner: AnyResource | AnyDataSource,
    attributes: () => Attribute[],
  ) => {
    const names = (): Names[] => {
      const sites = sitesIn(attributes());
      // A field that is excluded or flattened has only its decision.
      const decided = explainDecisions({ model }, owner, sites).flatMap(({ attribute }) => attribute ?? []);
      return [...sites.map((site): Names => [site.name, ...fieldsAt(site)]), ...decided.map((name): Names => [name])];
    };
    return { kind, name: owner.name, key: owner.key, names };
  };
  const sources = dataSourcesOf(model).map((one) => ownerOf("data source", one, () => attributesOf(one, resources)));
  if (mode === "ephemeral" || mode === "action") return [];
  if (mode !== "data") return [...resources.map((one) => ownerOf("resource", one, () => one.attributes)), ...sources];
  return [
    ...resources.flatMap((one) => (one.read ? ownerOf("data source", one, () => lookupOf(one)) : [])),
    ...sources,
  ];
}

/** By its name, by the API's name for it, or by the end of either. After a full type may come an instance's name. */
function findAttribute(all: readonly Names[], parts: readonly string[], mayNameInstance: boolean): string | undefined {
  const wanted = parts.join(".");
  const loosely = (name: string) => `.${name.split(".").map(spellingOf).join(".")}`;
  const endings = all.filter((names) => names.some((one) => loosely(one).endsWith(loosely(wanted))));
  const [found] =
    all.find(([name]) => name === wanted) ??
    all.find((names) => names.includes(wanted)) ??
    endings.find((names) => names.map(loosely).includes(loosely(wanted))) ??
    (new Set(endings.map(([name]) => name)).size === 1 ? endings[0] : undefined) ??
    [];
  return found ?? (mayNameInstance && parts.length > 1 ? findAttribute(all, parts.slice(1), false) : undefined);
}

function findOperations(all: readonly Operation[], method: string | undefined, given: string): Subject | string {
  const path = given.startsWith("/") ? given : `/${given}`;
  const pathOf = ({ id }: Operation) => id.slice(id.indexOf(" ") + 1);
  const partsOf = (text: string) =>
    text
      .replace(/\{[^}]*\}|(?<=\/):\w+/g, "{}")
      .split("/")
      .filter(Boolean);
  const wanted = partsOf(path);
  const fits = (operation: Operation, takesValues: boolean) => {
    const parts = partsOf(pathOf(operation));
    return (
      parts.length === wanted.length && parts.every((one, at) => one === wanted[at] || (takesValues && one === "{}"))
    );
  };
  const offered = all.filter((one) => method === undefined || one.method === method);
  const found = [
    offered.filter((one) => pathOf(one) === path),
    offered.filter((one) => fits(one, false)),
    // A path that the spec has for another method is not one with values in it.
    all.some((one) => fits(one, false)) ? [] : offered.filter((one) => fits(one, true)),
  ].find((some) => some.length > 0);
  if (found) return { kind: "operation", operations: found.map(({ id }) => id) };
  const name = method ? `${method} ${path}` : path;
  const ids = all.map(({ id }) => id);
  return `The spec has no operation "${name}".${nearest(name, ids)}`;
}

function nearest(wanted: string, candidates: readonly string[]): string {
  const scoreOf = (candidate: string) => {
    const [a, b] = [wanted.toLowerCase(), candidate.toLowerCase()];
    return distance(a, b) / Math.max(a.length, b.length, 1) - (a.includes(b) || b.includes(a) ? 0.5 : 0);
  };
  const scored = [...new Set(candidates)].map((name) => ({ name, score: scoreOf(name) }));
  const best = scored.sort((a, b) => a.score - b.score).slice(0, MOST_NAMED);
  return best.length === 0 ? "" : ` The nearest:\n${best.map(({ name }) => `  ${name}`).join("\n")}`;
}
