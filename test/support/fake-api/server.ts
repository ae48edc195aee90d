// A stateful API made from a table. It reads neither specs nor providers, so it is a check on both.
import type { IncomingMessage, ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import { type ApiClient, apiClient } from "../api-client.js";
import { toJson } from "../json.js";
import { listen } from "../loopback.js";
import { decodeBody } from "./bodies.js";
import { Collection, routesOf } from "./collection.js";
import { matchRoute, mostLiteralFirst } from "./routes.js";
import { type Answer, type ApiTable, type Handler, Refusal, type Request } from "./table.js";

export interface FakeApi {
  /** The endpoint, with the base path. */
  url: string;
  /** Calls the server over HTTP, with no credentials. */
  api: ApiClient;
  /** The stored objects of a row. */
  objects(name: string): Collection;
  /** The requests so far, or those that fit a route. */
  requests(route?: string): Request[];
  /** The requests so far, other than GETs, as "METHOD /path". */
  writes(): string[];
  clearRequests(): void;
  /** Takes over the next request that fits a route, or the next few, ahead of the check of credentials. */
  inject(route: string, answer: Answer | Handler, times?: number): void;
  /** Forgets objects, requests and injected answers. */
  reset(): void;
  close(): Promise<void>;
}

const STEPS = ["create", "read", "update", "delete", "list"] as const;

export async function startFakeApi(table: ApiTable): Promise<FakeApi> {
  const basePath = table.basePath ?? "";
  const collections = new Map<string, Collection>();
  const objects = (name: string) => {
    const collection = collections.get(name);
    if (!collection) throw new Error(`The fake API has no row named ${name}; a parent must come before its children`);
    return collection;
  };
  for (const row of table.objects ?? []) {
    collections.set(row.name, new Collection(row, row.parent ? objects(row.parent) : undefined));
  }
  const objectRoutes = [...collections.values()]
    .flatMap((collection) =>
      STEPS.flatMap((step) => routesOf(collection.row, step).map((route) => ({ route, step, collection }))),
    )
    .sort((a, b) => mostLiteralFirst(a.route, b.route));
  const handlers = Object.entries(table.routes ?? {}).sort(([a], [b]) => mostLiteralFirst(a, b));
  let injected: { route: string; handler: Handler; times: number }[] = [];
  let log: Request[] = [];

  const bind = (route: string, request: Request) => ({ ...request, params: matchRoute(route, request) ?? {} });

  function fromObjects(request: Request): Answer {
    const found = objectRoutes.find(({ route }) => matchRoute(route, request));
    if (!found) throw new Refusal(404, `no route for ${request.method} ${request.path}`);
    const { route, step, collection } = found;
    request.params = bind(route, request).params;
    const isUpdate =
      step === "create" && routesOf(collection.row, "update").includes(route) && collection.find(request);
    return collection.serve(isUpdate ? "update" : step, request);
  }

  function fromTable(request: Request): Answer | Promise<Answer> {
    const auth = objectRoutes.find(({ route }) => matchRoute(route, request))?.collection.row.auth ?? table.auth;
    if (auth && !auth(request)) throw new Refusal(401, "the credentials are missing or wrong");
    const [route, handler] = handlers.find(([candidate]) => matchRoute(candidate, request)) ?? [];
    if (!route || !handler) return fromObjects(request);
    return handler(bind(route, request), () => answered(() => fromObjects(request)));
  }

  function respond(request: Request): Answer | Promise<Answer> {
    if (!request.url.pathname.startsWith(`${basePath}/`)) throw new Refusal(404, `the API is under ${basePath}`);
    request.body = decodeBody(request.text, request.headers["content-type"]);
    const injection = injected.find(({ route, times }) => times > 0 && matchRoute(route, request));
    if (!injection) return fromTable(request);
    injection.times--;
    return injection.handler(bind(injection.route, request), () => answered(() => fromTable(request)));
  }

  const { origin, close } = await listen(async (incoming, response) => {
    const answer = await answered(async () => {
      const request = await readRequest(incoming, basePath);
      log.push(request);
      const answer = await answered(() => respond(request));
      request.status = statusOf(answer);
      return answer;
    });
    send(answer, response);
  });

  return {
    url: origin + basePath,
    api: apiClient(origin + basePath),
    objects,
    requests: (route) => log.filter((request) => !route || matchRoute(route, request)),
    writes: () => log.filter(({ method }) => method !== "GET").map(({ method, path }) => `${method} ${path}`),
    clearRequests() {
      log = [];
    },
    inject(route, answer, times = 1) {
      injected.push({ route, handler: typeof answer === "function" ? answer : () => answer, times });
    },
    reset() {
      for (const collection of collections.values()) collection.reset();
      injected = [];
      log = [];
    },
    close,
  };
}

async function readRequest(incoming: IncomingMessage, basePath: string): Promise<Request> {
  const url = new URL(`http://${incoming.headers.host}${incoming.url}`);
  return {
    method: incoming.method ?? "GET",
    path: url.pathname.startsWith(basePath) ? url.pathname.slice(basePath.length) : url.pathname,
    url,
    params: {},
    query: Object.fromEntries(url.searchParams),
    headers: incoming.headers,
    text: await text(incoming),
    body: undefined,
  };
}

async function answered(produce: () => Answer | Promise<Answer>): Promise<Answer> {
  try {
    return await produce();
  } catch (error) {
    if (error instanceof Refusal) return { status: error.status, body: { message: error.message } };
    // A fault in the test's own table. Clients do not retry a 501.
    return { status: 501, body: { message: `the fake API failed: ${(error as Error).stack}` } };
  }
}

function statusOf(answer: Answer): number {
  return answer.status ?? (answer.body === undefined && answer.text === undefined ? 204 : 200);
}

function send(answer: Answer, response: ServerResponse): void {
  if (answer.body !== undefined) response.setHeader("content-type", "application/json");
  response.writeHead(statusOf(answer), answer.headers);
  response.end(answer.body === undefined ? answer.text : toJson(answer.body));
}
