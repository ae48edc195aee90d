// Where one path stands for the items of every collection, a person can spell out an object's own.
import { objectSentBy } from "../discover/bodies/envelopes.js";
import { fieldsOf, requestOf, responseOf } from "../discover/bodies/fields.js";
import { collapsedRoutes } from "../discover/notes.js";
import { isFixed, nounOf, routesOf, segmentsOf } from "../discover/routes.js";
import type { Operation, Spec } from "../load/spec.js";
import type { Setting } from "../shared/question.js";
import { singularWords } from "../vocabulary/words.js";
import type { Alternative } from "./explanation.js";

const UNKNOWN_PARENT = "<PARENTS>/{parent}";

/** The creates on a collapsed collection, such as `POST /v1/{parent}/things`. */
export function collapsedCreates(spec: Spec): Operation[] {
  return [...collapsedRoutes(routesOf(spec))]
    .flatMap(({ methods }) => methods.get("POST") ?? [])
    .filter((create) => !/:\w+$/.test(create.path) && segmentsOf(create).slice(-1).every(isFixed) && requestOf(create));
}

export function isSpelledOut({ operations }: Spec, { id }: Operation): boolean {
  return operations.some(({ method, madeFrom }) => method === "POST" && madeFrom?.[0] === id);
}

/** The lines of `operations` that give the object of such a create paths of its own. */
export function spelledOut(spec: Spec, create: Operation): Alternative {
  const routes = routesOf(spec);
  const [, prefix = "", parameter = "", rest = ""] = /^([^{]*)\{([^}]*)\}(.*)$/.exec(create.path) ?? [];
  const parent = parentPath(create, parameter);
  const collection = `${prefix}${parent ?? UNKNOWN_PARENT}${rest}`;
  const noun = singularWords(nounOf(segmentsOf(create))).join("_");
  const item = `${collection}/{${noun}}`;

  const shared = routes.at(segmentsOf(create).slice(0, segmentsOf(create).findIndex((one) => !isFixed(one)) + 1));
  const like = (method: string) => shared?.methods.get(method)?.id ?? create.id;
  const [object, answer] = [objectSentBy(create)?.schema.name, responseOf(create)];
  // Where the create answers with a job, so do the other writes.
  const job = fieldsOf(answer).has("done") ? answer?.name : undefined;
  const list = routes.of(create).methods.get("GET");
  const operations = [
    [`POST ${collection}`, { like: create.id }],
    list && [`GET ${collection}`, { like: list.id }],
    [`GET ${item}`, { like: like("GET"), returns: object ?? "<SCHEMA>" }],
    shared?.methods.has("PATCH") && [`PATCH ${item}`, { like: like("PATCH"), takes: object, returns: job ?? object }],
    [`DELETE ${item}`, { like: like("DELETE"), returns: job }],
  ].filter(Boolean) as [string, object][];
  const settings = operations.flatMap(([id, entry]) =>
    Object.entries(entry).flatMap(([key, value]): Setting[] =>
      value ? [{ path: ["operations", id, key], value }] : [],
    ),
  );
  const blanks = parent && object ? "" : " Fill in what stands between < and >.";
  return {
    effect:
      `Write this to make ${noun} a resource, under the paths that such an API usually has.${blanks} ` +
      "The spec has lost them, so check each in the API's reference, and delete any that the API lacks.",
    settings,
  };
}

/** The form of the parent's name, where its description or pattern shows one, as in `projects/{project_id}`. */
function parentPath({ parameters }: Operation, name: string): string | undefined {
  const { description = "", schema } = parameters.find((one) => one.in === "path" && one.name === name) ?? {};
  const step = String.raw`[a-z]\w*/(?:\{[^{}/]+\}|\[\^/\]\+|\[[^\]/]+\]|\*)`;
  const form = new RegExp(`${step}(?:/${step})*`).exec(`${schema?.pattern ?? ""} ${description}`)?.[0];
  const collections = form
    ?.replaceAll("[^/]+", "*")
    .split("/")
    .filter((_, at) => at % 2 === 0);
  return collections?.map((collection) => `${collection}/{${singularWords(collection).join("_")}}`).join("/");
}
