// A spec with no security scheme seldom describes an API with no login.
import type { ProviderSettings } from "../../config/config-schema.js";
import type { Spec } from "../../load/spec.js";
import type { Choice, Question } from "../../shared/question.js";
import type { ProviderModel } from "../provider-model.js";
import { wordsOf } from "../spelling.js";

const KEY_HEADER =
  /(^|_)(api_?key|api_token|auth_token|auth_key|access_token|access_key|subscription_key|private_token)$/;
const TOKEN_PATH = /\b(oauth2?|oidc|connect)\b[^{]*\/token\/?$/i;

export function loginQuestion({
  spec,
  statesAuth,
  resources,
  endpoint,
  basePath,
}: ProviderModel): Question | undefined {
  if (statesAuth || spec.securitySchemes.length > 0) return undefined;
  const header = keyHeaderOf(spec);
  const tokenPath = spec.operations.find(
    ({ id }) => id.startsWith("POST ") && TOKEN_PATH.test(id) && !id.includes("{"),
  );
  const name = header ?? "X-API-Key";
  const url = tokenPath ? `${pathOf(endpoint) ?? basePath ?? ""}${tokenPath.id.slice("POST ".length)}` : "/oauth/token";
  const choice = (value: string, effect: string, auth: ProviderSettings["auth"], asks?: Choice["asks"]): Choice => ({
    value,
    effect,
    settings: [{ path: ["provider", "auth"], value: auth }],
    ...(asks && { asks }),
  });
  return {
    id: "login",
    kind: "login",
    text: "How does one log in to this API?",
    evidence: [
      "The spec has no security scheme.",
      ...(header ? [`Most operations take the header ${header}.`] : []),
      ...(tokenPath ? [`${tokenPath.id} looks like an OAuth2 token endpoint.`] : []),
    ],
    resources: resources.map(({ key }) => key),
    choices: [
      choice("bearer", 'Users set token, which is sent as "Authorization: Bearer".', [{ type: "bearer" }]),
      choice(
        "api_key",
        "Users set api_key, which is sent in a header that you name.",
        [{ type: "api_key", in: "header", name }],
        {
          prompt: "The header that carries the key:",
          suggestion: name,
        },
      ),
      choice("basic", "Users set username and password.", [{ type: "basic" }]),
      choice(
        "oauth2",
        "Users set client_id and client_secret, and the provider gets and renews tokens at a URL that you give. A token works too.",
        [{ type: "oauth2", token_url: url }, { type: "bearer" }],
        { prompt: "The token URL, or its path on the API's host:", suggestion: url },
      ),
      choice("none", "The API needs no credentials.", []),
    ],
    recommended: header ? "api_key" : tokenPath ? "oauth2" : "bearer",
  };
}

function keyHeaderOf({ operations }: Spec): string | undefined {
  const names = operations.flatMap(({ parameters }) =>
    parameters.flatMap((one) => (one.in === "header" && KEY_HEADER.test(wordsOf(one.name)) ? one.name : [])),
  );
  return [...new Set(names)].find((name) => names.filter((other) => other === name).length > operations.length / 2);
}

const pathOf = (endpoint = "") => /^[^/]*\/\/[^/]*(.*)/s.exec(endpoint)?.[1];
