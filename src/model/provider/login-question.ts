// A spec with no security scheme seldom describes an API with no login.
import type { ProviderSettings } from "../../config/config-schema.js";
import type { Parameter } from "../../load/spec.js";
import type { Choice, Question } from "../../shared/question.js";
import type { ProviderModel } from "../provider-model.js";
import { credentialParameters } from "./auth.js";

const TOKEN_PATH = /\b(oauth2?|oidc|connect)\b[^{]*\/token\/?$/i;

export function loginQuestion(model: ProviderModel): Question | undefined {
  const { spec, statesAuth, resources } = model;
  if (statesAuth || spec.securitySchemes.length > 0) return undefined;
  const parameters = credentialParameters(spec);
  const takesKey = parameters.some(({ name }) => !isAuthorization(name));
  const issuer = spec.operations.find(({ id }) => id.startsWith("POST /") && TOKEN_PATH.test(id) && !id.includes("{"));
  const url = issuer ? basePathOf(model) + issuer.id.slice("POST ".length) : "/oauth/token";
  return {
    id: "login",
    kind: "login",
    text: "How do clients authenticate to this API?",
    evidence: [
      "The spec has no security scheme.",
      ...parameters.map((one) => `Most operations take the ${one.in} parameter ${one.name}.`),
      ...(issuer ? [`${issuer.id} looks like an OAuth2 token endpoint.`] : []),
    ],
    resources: resources.map(({ key }) => key),
    choices: [
      choice("bearer", 'Users set token, which is sent as "Authorization: Bearer".', [{ type: "bearer" }]),
      takesKey ? parametersChoice(parameters) : headerChoice(),
      choice("basic", "Users set username and password.", [{ type: "basic" }]),
      {
        ...choice(
          "oauth2",
          "Users set client_id and client_secret, and the provider gets tokens at a URL that you give.",
          [{ type: "oauth2", token_url: url }, { type: "bearer" }],
        ),
        asks: { prompt: "The token URL, or its path on the API's host:", suggestion: url },
      },
      choice("none", "The API needs no credentials.", []),
    ],
    recommended: takesKey ? "api_key" : issuer ? "oauth2" : "bearer",
  };
}

function choice(value: string, effect: string, auth: ProviderSettings["auth"]): Choice {
  return { value, effect, settings: [{ path: ["provider", "auth"], value: auth }] };
}

function headerChoice(): Choice {
  const name = "X-API-Key";
  const effect = "Users set api_key, which is sent in a header that you name.";
  const asks = { prompt: "The header that carries the key:", suggestion: name };
  return { ...choice("api_key", effect, [{ type: "api_key", in: "header", name }]), asks };
}

function parametersChoice(parameters: readonly Parameter[]): Choice {
  const names = parameters.map(({ name }) => name).join(" and ");
  return choice(
    "api_key",
    `Users set ${names} once in the provider block, and not on each resource.`,
    parameters.map(({ name, in: place }) =>
      isAuthorization(name)
        ? { type: "bearer" }
        : { type: "api_key", in: place === "query" ? "query" : "header", name },
    ),
  );
}

const isAuthorization = (name: string) => /^authorization$/i.test(name);

function basePathOf({ endpoint = "", basePath = "" }: ProviderModel): string {
  return /^[^/]*\/\/[^/]*(.*)/s.exec(endpoint)?.[1] ?? basePath;
}
