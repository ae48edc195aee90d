import type { Params, Request } from "./table.js";

const PARAMETER = /\{([^}+]+)(\+?)\}/g;

export function parametersOf(route: string): string[] {
  return [...route.matchAll(PARAMETER)].map(([, name = ""]) => name);
}

/** The route's parameters if the request fits it. The method may be `*`. */
export function matchRoute(route: string, request: Pick<Request, "method" | "path" | "query">): Params | undefined {
  const [method, path = "", query] = route.split(/[ ?]/);
  if (method !== "*" && method !== request.method) return undefined;
  const pattern = path.replace(/\{[^}]+\}|[^\w/]/g, (part) => {
    if (part.length === 1) return `\\${part}`;
    return part.endsWith("+}") ? "(.+)" : "([^/]+)";
  });
  const match = new RegExp(`^${pattern}$`).exec(request.path);
  if (!match) return undefined;

  const params = Object.fromEntries(
    parametersOf(path).map((name, i) => [name, decodeURIComponent(match[i + 1] ?? "")]),
  );
  for (const [name, wanted] of new URLSearchParams(query)) {
    const [parameter] = parametersOf(wanted);
    const value = request.query[name];
    if (value === undefined || (!parameter && value !== wanted)) return undefined;
    if (parameter) params[parameter] = value;
  }
  return params;
}

/** Sorts `/users/me` before `/users/{id}`. */
export function mostLiteralFirst(a: string, b: string): number {
  const literal = (route: string) => route.replace(/^\S+/, "").replace(PARAMETER, "").length;
  return literal(b) - literal(a);
}

export function fillRoute(route: string, params: Params): string {
  return route
    .replace(/^\S+ /, "")
    .replace(PARAMETER, (_, name, slashes) => (slashes ? encodeURI : encodeURIComponent)(params[name] ?? ""));
}
