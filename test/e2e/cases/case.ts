// A case is one small API object: its spec, its server, the configurations applied to it and what each must lead to.
import pluralize from "pluralize";
import type { Fields, Handler, ObjectRow, Request } from "../../support/index.js";

export const string = { type: "string" };
export const integer = { type: "integer" };
export const number = { type: "number" };
export const boolean = { type: "boolean" };
export const object = (properties, required = []) => ({ type: "object", properties, required });
export const list = (items, extra = {}) => ({ type: "array", items, ...extra });
export const map = (additionalProperties) => ({ type: "object", additionalProperties });
export const ref = (name) => ({ $ref: `#/components/schemas/${name}` });
export const output = (schema) => ({ ...schema, readOnly: true });

export interface Change {
  /** The body of the resource block. */
  hcl: string;
  /** Changes the stored object first, as someone else would. */
  drift?: (stored: Fields) => void;
  /** What is planned: by default "create" for the first change and "update" for the others. */
  action?: "update" | "replace" | "none";
  /** All that the server then holds, but for the id. */
  stored?: Fields;
  /** A part of the state. */
  state?: Fields;
  /** The apply must give this warning. Without it there must be none. */
  warning?: RegExp;
  /** The apply must fail with this error. */
  error?: RegExp;
  /** What the plan after the apply still shows. By default, nothing. */
  leaves?: "update";
  /** A part of the planned change: `after`, `after_unknown` and the like. */
  planned?: Fields;
  check?: (seen: { requests: Request[]; writes: Request[]; state: Fields }) => void;
}

export interface Case {
  name: string;
  title: string;
  /** The properties of each call that is not described below. The read also has an `id`. */
  fields?: Fields;
  required?: string[];
  create?: Fields;
  update?: Fields;
  read?: Fields;
  schemas?: Fields;
  /** Edits the path items of the collection and of the item, and returns any further paths. */
  paths?: (collection: Fields, item: Fields) => Fields | undefined;
  row?: Partial<ObjectRow>;
  routes?: Record<string, Handler>;
  /** Its entry in tfsmith.yaml. */
  settings?: Fields;

  changes: Change[];
  /** The import ID, if it is not the object's id. */
  importId?: (stored: Fields) => string;
  /** Set when an import cannot see all that is configured, and so is followed by an update. */
  importUpdates?: boolean;
  /** Resource bodies that are refused, and those that pass with a warning. */
  refused?: [hcl: string, error: RegExp][];
  warned?: [hcl: string, warning: RegExp][];
  /** A part of the attributes in `providers schema -json`. */
  schema?: Fields;
  /** Text on its page in the docs. */
  docs?: string[];
}

export const json = (schema, type = "application/json") => ({ description: "", content: { [type]: { schema } } });

export function operation(request?, response?, extra = {}) {
  const responses = response ? { 200: json(response) } : { 204: { description: "" } };
  return { ...(request && { requestBody: json(request) }), responses, ...extra };
}

export const parameter = (name, place = "path", extra = {}) => ({
  name,
  in: place,
  required: place === "path",
  schema: string,
  ...extra,
});

export const pathOf = ({ name }: Pick<Case, "name">) => `/${pluralize(name)}`;

function pathsOf(one: Case): Fields {
  const written = object(one.fields ?? {}, one.required);
  const read = one.read ?? object({ id: output(string), ...one.fields });
  const collection = { post: operation(one.create ?? written, read) };
  const item = {
    parameters: [parameter("id")],
    get: operation(undefined, read),
    put: operation(one.update ?? one.create ?? written, read),
    delete: operation(),
  };
  return { [pathOf(one)]: collection, [`${pathOf(one)}/{id}`]: item, ...one.paths?.(collection, item) };
}

export function specOf(cases: Case[], extra: Fields = {}): Fields {
  return {
    openapi: "3.1.0",
    info: { title: "Cases", version: "1" },
    paths: Object.assign({}, ...cases.map(pathsOf)),
    components: { schemas: Object.assign({}, ...cases.map((one) => one.schemas)) },
    ...extra,
  };
}

export function settingsOf(cases: Case[]): Fields {
  return Object.fromEntries(cases.flatMap(({ name, settings }) => (settings ? [[name, settings]] : [])));
}

export function tableOf(cases: Case[]) {
  const objects = cases.map((one): ObjectRow => {
    const item = `${pathOf(one)}/{id}`;
    const steps = { read: `GET ${item}`, update: `PUT ${item}`, delete: `DELETE ${item}` };
    return { name: one.name, create: `POST ${pathOf(one)}`, ...steps, ...one.row };
  });
  return { objects, routes: Object.assign({}, ...cases.map((one) => one.routes)) };
}
