import { placeholdersIn } from "../model/provider/links.js";
import type { DataSource, DeclaredDataSource } from "../model/provider-model.js";
import { keepAttributes, type Walk } from "./attributes.js";
import { decisionsOf, stillTrue, withFieldsOf, withoutStrangers } from "./fit.js";
import { keeps, type Since } from "./since.js";

/** `listed` is today's name of the resource whose instances the released list held, if that is still there. */
export function keepDataSource(since: Since, was: DeclaredDataSource, now: DataSource, listed?: string): DataSource {
  const formOf = ({ items, of, read }: DeclaredDataSource) =>
    `${items ? `a list of ${of ? "a resource" : "objects"}` : "one object"} at "${read.unwrap.join(".")}"`;
  const form = { id: since.id, setting: "read", released: formOf(was), offered: formOf(now) };
  const isOtherForm = form.released !== form.offered;
  const canKeep = String(was.read.unwrap) === String(now.read.unwrap) && (!was.of || listed !== undefined);
  const keepsForm = isOtherForm && canKeep && keeps(since, form, false);
  const { items, of } = keepsForm ? { items: was.items, of: listed } : now;

  const own = isOtherForm && !keepsForm ? { ...since, taken: new Set(since.taken).add(since.id) } : since;
  const walkIn = (prefix: string): Walk => ({
    since: own,
    // Its attributes change with its form, or not at all.
    idOf: (path) => (isOtherForm ? since.id : `${since.id}.${prefix}${path}`),
    corrects: () => false,
    resources: [],
    twins: { was: new Set(), now: new Set() },
    keptTwins: new Set(),
  });
  const inPath = new Set([was, now].flatMap(({ read }) => placeholdersIn(read.path)));
  const ofArguments = { ...walkIn(""), idOf: (name: string) => (inPath.has(name) ? since.id : `${since.id}.${name}`) };
  const args = keepAttributes(ofArguments, was.arguments, now.arguments, { path: [], schemas: {} });
  const root = { path: [], schemas: { read: now.finding.read.response?.schema } };
  const results = of ? [] : keepAttributes(walkIn(items ? `${items}.` : ""), was.attributes, now.attributes, root);
  if (since.kept.length === 0) return now;

  const all = [...args, ...results];
  const names = new Set(args.map(({ name }) => name));
  const { path } = placeholdersIn(now.read.path).every((name) => names.has(name)) ? now.read : was.read;
  return {
    ...now,
    read: withFieldsOf({ ...now.read, path }, was.read, args, names, "read"),
    arguments: args,
    items,
    attributes: withoutStrangers(results, results),
    of,
    remarks: stillTrue(now.remarks, all),
    decisions: decisionsOf(since, now.decisions, all),
  };
}
