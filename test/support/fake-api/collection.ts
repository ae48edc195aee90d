import { clone, type Fields, getAt, setAt } from "../json.js";
import { applyUpdate, sentFields } from "./bodies.js";
import { pageOf } from "./pages.js";
import { fillRoute, parametersOf } from "./routes.js";
import { type Answer, type ObjectRow, type Params, Refusal, type Request, type Step } from "./table.js";

interface Stored {
  fields: Fields;
  /** The route's parameters when it was created. */
  params: Params;
  /** The fields that the server chose. */
  fixed: string[];
  parent?: Stored;
}

export function routesOf(row: ObjectRow, step: Step): string[] {
  return [row[step] ?? []].flat();
}

/** The objects of one row, and what each step does to them. */
export class Collection {
  private stored: Stored[] = [];
  private serial = 0;
  private readonly keys: [param: string, field: string][];
  private readonly itemRoute: string;

  constructor(
    readonly row: ObjectRow,
    private readonly parent?: Collection,
  ) {
    this.itemRoute = (["read", "update", "delete"] as const).flatMap((step) => routesOf(row, step))[0] ?? "";
    const last = parametersOf(this.itemRoute).at(-1);
    const chosen =
      row.singleton ||
      routesOf(row, "create")
        .flatMap(parametersOf)
        .includes(last ?? "");
    this.keys = Object.entries(row.keys ?? (last && !chosen ? { [last]: "id" } : {}));
  }

  /** The stored objects themselves, hidden fields included: change one to cause drift. */
  all(params: Params = {}): Fields[] {
    return this.matching(params).map(({ fields }) => fields);
  }

  /** The one object that there is, or that has these parameters. */
  one(params: Params = {}): Fields {
    const [first, ...rest] = this.all(params);
    if (!first || rest.length > 0) throw new Error(`Expected one ${this.row.name}, found ${this.all(params).length}`);
    return first;
  }

  /** Stores an object with no request. Keys and defaults are filled in. */
  add(fields: Fields, params: Params = {}): Fields {
    return this.insert(this.draft({ ...clone(this.row.defaults), ...clone(fields) }, params)).fields;
  }

  /** Removes the objects that have these parameters: all of them, if none is given. */
  remove(params: Params = {}): void {
    const gone = new Set(this.matching(params));
    this.stored = this.stored.filter((object) => !gone.has(object));
  }

  reset(): void {
    this.stored = [];
    this.serial = 0;
  }

  serve(step: Step, request: Request): Answer {
    if (step === "create") return this.answer(step, this.create(request), request);
    if (step === "list") return this.list(request);
    const object = this.find(request);
    if (!object) throw new Refusal(404, `no such ${this.row.name}`);
    if (step === "update") this.update(object, request);
    if (step === "delete") this.stored = this.stored.filter((other) => other !== object);
    return this.answer(step, object, request);
  }

  /** The object that a request is about. One that names no key in its route, such as a "remove" call, has it in its body. */
  find(request: Request): Stored | undefined {
    const params = { ...request.params };
    if (!this.keys.some(([param]) => param in params)) {
      for (const [param, field] of this.keys) params[param] = String(getAt(sentFields(this.row, request), field));
    }
    if (this.row.singleton && this.matching(params).length === 0) this.add({}, params);
    return this.matching(params)[0];
  }

  private create(request: Request): Stored {
    const sent = sentFields(this.row, request);
    const missing = this.row.required?.find((field) => (getAt(sent, field) ?? null) === null);
    if (missing) throw new Refusal(422, `${missing} is required`);
    for (const field of this.row.updateOnly ?? []) setAt(sent, field, undefined);

    const generated = this.row.generated?.(this.serial + 1, request) ?? {};
    const object = this.draft({ ...sent, ...generated }, request.params);
    object.fixed.push(...Object.keys(generated));
    object.fields = this.settle(object.fields, request);
    return this.insert(object);
  }

  private draft(fields: Fields, params: Params): Stored {
    const object: Stored = { fields, params, fixed: [], parent: this.parentOf(params) };
    this.serial++;
    for (const [param, field] of this.keys) {
      if (param in params) setAt(fields, field, params[param]);
      if (getAt(fields, field) !== undefined) continue;
      setAt(fields, field, this.row.keyType === "number" ? this.serial : `${this.row.name}-${this.serial}`);
      object.fixed.push(field);
    }
    return object;
  }

  private insert(object: Stored): Stored {
    if (this.matching(this.paramsOf(object)).length > 0) throw new Refusal(409, `the ${this.row.name} already exists`);
    this.stored.push(object);
    return object;
  }

  private update(object: Stored, request: Request): void {
    const previous = object.fields;
    const fields = applyUpdate(this.row, previous, request);
    const omittedKeys = this.keys.map(([, field]) => field).filter((field) => getAt(fields, field) === undefined);
    for (const field of [...object.fixed, ...omittedKeys, ...(this.row.createOnly ?? [])]) {
      setAt(fields, field, getAt(previous, field));
    }
    const updated = { ...object, fields: this.settle(fields, request, previous) };
    if (this.matching(this.paramsOf(updated)).some((other) => other !== object)) {
      throw new Refusal(409, `the ${this.row.name} already exists`);
    }
    // In place, so that what a test got from `one` stays the stored object.
    for (const name of Object.keys(previous)) delete previous[name];
    Object.assign(previous, updated.fields);
  }

  private settle(fields: Fields, request: Request, previous?: Fields): Fields {
    const whole = { ...clone(this.row.defaults), ...fields };
    return this.row.rewrite?.(whole, { request, previous }) ?? whole;
  }

  private list(request: Request): Answer {
    this.parentOf(request.params);
    const filters = (this.row.filters ?? []).filter((name) => name in request.query);
    const items = this.matching(request.params)
      .filter(({ fields }) => filters.every((name) => String(getAt(fields, name)) === request.query[name]))
      .map((object) => this.present(object, "list"));
    return pageOf(this.row, items, request);
  }

  private answer(step: Step, object: Stored, request: Request): Answer {
    const { status, empty = step === "delete" || status === 204, location } = this.row.answers?.[step] ?? {};
    const base = request.url.origin + request.url.pathname.slice(0, -request.path.length);
    const place = this.row.envelope?.response;
    const shown = this.present(object, step);
    return {
      status: status ?? (step === "create" ? 201 : undefined),
      headers: location ? { location: base + fillRoute(this.itemRoute, this.paramsOf(object)) } : {},
      body: empty ? undefined : place ? setAt({}, place, shown) : shown,
    };
  }

  private present({ fields }: Stored, step: Step) {
    const visible = (this.row.hidden ?? []).reduce((rest, field) => setAt(rest, field, undefined), clone(fields));
    return this.row.present ? this.row.present(visible, step) : visible;
  }

  private parentOf(params: Params): Stored | undefined {
    if (!this.parent) return undefined;
    const own = this.keys.map(([param]) => param);
    const [parent] = this.parent.matching(Object.fromEntries(Object.entries(params).filter(([p]) => !own.includes(p))));
    if (!parent) throw new Refusal(404, `no such ${this.parent.row.name}`);
    return parent;
  }

  private paramsOf({ fields, params, parent }: Stored): Params {
    const keys = this.keys.map(([param, field]) => [param, String(getAt(fields, field))]);
    return { ...params, ...(parent && this.parent?.paramsOf(parent)), ...Object.fromEntries(keys) };
  }

  /** A parameter that an object does not have, such as its child's key, does not rule it out. */
  private matching(params: Params): Stored[] {
    const parents = new Set(this.parent?.matching({}));
    return this.stored.filter((object) => {
      if (object.parent && !parents.has(object.parent)) return false;
      const own = this.paramsOf(object);
      return Object.entries(params).every(([name, value]) => (own[name] ?? value) === value);
    });
  }
}
