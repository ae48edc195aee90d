// Data sources with their form, arguments and results as they were released.
import { dataSourceChanges, type Snapshot } from "../compare/index.js";
import { placeholdersIn } from "../model/provider/links.js";
import type { DataSource, DeclaredDataSource, ProviderModel } from "../model/provider-model.js";
import { keepAttributes, startWalk, type Walk } from "./attributes.js";
import { type Outcome, outcomeOf } from "./improvements.js";
import { decisionsOf, stillTrue } from "./record.js";
import { withoutDanglingNames } from "./relations.js";
import { rootsOf, withReleasedFields } from "./requests.js";
import { asTaken, hasSameFields, keeps, type ReleaseHistory, sinceRelease } from "./since.js";

/** The model, whose resources have been kept already, with its data sources as they were released. */
export function keepDataSources(model: ProviderModel, released: Snapshot, history: ReleaseHistory) {
  const outcomes: Outcome[] = [];
  const earlier = new Map(released.dataSources.map((one) => [one.key, one]));
  const dataSources = model.dataSources.map((now) => {
    const was = earlier.get(now.key);
    if (!was) return now;
    // A list follows the resource whose instances it held, or else the one whose instances it now holds.
    const key = was.of && released.resources.find(({ name }) => name === was.of)?.key;
    const listed = model.resources.find((one) => (key ? one.key === key : one.finding.id === now.finding.of));
    const settings = released.resources.find((one) => one.key === listed?.key)?.fromSettings;
    const isSame = history.isUnchanged(now.read.operation) && hasSameFields(settings, listed?.decisions ?? []);
    const since = sinceRelease(history, now.key, was.fromSettings, now.decisions, isSame);
    const results = now.of ? (listed?.attributes ?? []) : now.attributes;
    const walk = startWalk(since, model, released, [was.read], [...now.arguments, ...results]);
    const source = keepDataSource(walk, was, now, key && listed?.name);
    outcomes.push(outcomeOf(since, now.key, () => dataSourceChanges(source, now, model, model)));
    return source;
  });
  return { model: { ...model, dataSources }, outcomes };
}

function formOf({ items, of, read }: DeclaredDataSource): string {
  return `${items ? `a list of ${of ? "a resource" : "objects"}` : "one object"} at "${read.unwrap.join(".")}"`;
}

/** `listed` is today's name of the resource whose instances the released list held, if that is still there. */
function keepDataSource(start: Walk, was: DeclaredDataSource, now: DataSource, listed?: string): DataSource {
  const { since } = start;
  const form = { id: since.id, setting: "read", released: formOf(was), offered: formOf(now) };
  const isOtherForm = form.released !== form.offered;
  const canKeep = String(was.read.unwrap) === String(now.read.unwrap) && (!was.of || listed !== undefined);
  const keepsForm = isOtherForm && canKeep && keeps(since, form, false);
  const { items, of } = keepsForm ? { items: was.items, of: listed } : now;

  // Its results change with its form or not at all, and the arguments in its path with its call.
  const walk = isOtherForm && !keepsForm ? { ...start, since: asTaken(since) } : start;
  const inPath = [was, now].flatMap(({ read }) => placeholdersIn(read.path));
  const argumentId = (name: string) => (inPath.includes(name) ? since.id : walk.idOf(name));
  const resultId = (path: string) => (isOtherForm ? since.id : walk.idOf(items ? `${items}.${path}` : path));
  const args = keepAttributes({ ...walk, idOf: argumentId }, was.arguments, now.arguments, { path: [], schemas: {} });
  const holder = { path: [], schemas: { read: now.finding.read.response?.schema } };
  const results = of ? [] : keepAttributes({ ...walk, idOf: resultId }, was.attributes, now.attributes, holder);
  if (since.kept.length === 0) return now;

  const all = [...args, ...results];
  const fillsPath = placeholdersIn(now.read.path).every((name) => args.some((one) => one.name === name));
  const read = fillsPath ? now.read : { ...now.read, path: was.read.path };
  return {
    ...now,
    read: withReleasedFields(rootsOf(since, args, now.arguments), "read", was.read, read),
    arguments: args,
    items,
    attributes: withoutDanglingNames(results),
    of,
    remarks: stillTrue(now.remarks, all),
    decisions: decisionsOf(since, now.decisions, all),
  };
}
