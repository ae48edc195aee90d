// How a test describes an API. A route is "METHOD /path/{param}", where `{param+}` may hold slashes and a
// trailing `?name={param}` binds a query parameter. Fields are named by dotted paths.
import type { IncomingHttpHeaders } from "node:http";
import type { Fields, Json } from "../json.js";

export type Step = "create" | "read" | "update" | "delete" | "list";
export type Params = Record<string, string>;

export interface Request {
  method: string;
  /** Below the base path, as it was sent. */
  path: string;
  url: URL;
  /** The route's parameters, decoded. */
  params: Params;
  query: Params;
  headers: IncomingHttpHeaders;
  text: string;
  /** Decoded from JSON or a form. */
  body: Json;
  /** Set once the request is answered. */
  status?: number;
}

export interface Answer {
  /** 200 by default, or 204 with no body. */
  status?: number;
  headers?: Record<string, string>;
  body?: Json;
  /** A body to send as it is. */
  text?: string;
}

/** `next` gives the answer that the request would otherwise get, with its effects. */
export type Handler = (request: Request, next: () => Promise<Answer>) => Answer | Promise<Answer>;

export type Paging = { size: number; sizeParam?: string } & (
  | { style: "page"; param?: string; first?: number; total?: string }
  | { style: "offset"; param?: string; total?: string }
  | { style: "cursor"; param?: string; next?: string }
  | { style: "next-link"; param?: string; next?: string }
  | { style: "link-header"; param?: string }
);

export interface ObjectRow {
  name: string;
  /** A route that is also the update's creates the object if it is missing. */
  create?: string | string[];
  read?: string | string[];
  update?: string | string[];
  delete?: string | string[];
  list?: string | string[];

  /**
   * The field that holds each identifying parameter. By default the last parameter of the item's route is `id`,
   * unless the create route has it too. At create a key comes from the route, else `generated`, else the body, and
   * is otherwise made up. An update that changes such a field moves the object.
   */
  keys?: Record<string, string>;
  /** What a made-up key looks like: "widget-1" (the default) or 1. */
  keyType?: "string" | "number";
  /** The row that owns this one, under the same parameter names. Children follow its renames and go with it. */
  parent?: string;
  /** It always exists, and a delete resets it. */
  singleton?: boolean;

  /** Where the object stands in a request and a response, and the items in a list. `update` overrides `request`. */
  envelope?: { request?: string; update?: string; response?: string; list?: string };
  encoding?: "json" | "form";
  /** "merge" replaces the top-level fields that are sent. The default is "overwrite" for PUT and else "merge". */
  updateStyle?: "merge" | "overwrite" | "merge-patch" | "json-patch" | { mask: string };

  /** Fields without which a create is answered 422. */
  required?: string[];
  /** Values for the fields that are absent after a write. */
  defaults?: Fields;
  /** Fields that the server sets at create, and that no update changes. */
  generated?: (serial: number, request: Request) => Fields;
  /** Fields that an update ignores. */
  createOnly?: string[];
  /** Fields that a create ignores. */
  updateOnly?: string[];
  /** Fields that are stored and never returned. */
  hidden?: string[];
  /** Turns what a write would store into what it does store. */
  rewrite?: (object: Fields, context: { request: Request; previous?: Fields }) => Fields;
  /** Turns what is stored into what one step returns. */
  present?: (object: Fields, step: Step) => Json;
  /** Departures from 201 with the object, 200 with the object and, for a delete, 204. */
  answers?: Partial<Record<Step, { status?: number; empty?: boolean; location?: boolean }>>;

  /** Query parameters that narrow the list to the objects whose field of that name is equal. */
  filters?: string[];
  paging?: Paging;
  /** Replaces the API's check for this object. */
  auth?: (request: Request) => boolean;
}

export interface ApiTable {
  objects?: ObjectRow[];
  /** Handlers by route. They come before the objects' routes, which they can reach through `next`. */
  routes?: Record<string, Handler>;
  /** A request that fails it is answered 401. */
  auth?: (request: Request) => boolean;
  /** Such as "/v1". It is part of the server's `url`, and not of its routes. */
  basePath?: string;
}

/** Ends a request with an error, from anywhere: `rewrite` can throw it too. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}
