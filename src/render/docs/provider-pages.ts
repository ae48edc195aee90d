import { publishedExample, publishedShared } from "../../examples/published.js";
import { addressesOf, addressOf, packageOf } from "../../model/provider/address.js";
import { exposedDefaults } from "../../model/provider/endpoint.js";
import type { ProviderModel, ProviderSetting, Resource } from "../../model/provider-model.js";
import { takesDefaultLabels } from "../../model/views.js";
import { hclString, markdown, markdownCode, shellWord, yamlString } from "../escape.js";
import { fill, type RenderedFile } from "../templates.js";
import { schemaSections } from "./attribute-docs.js";
import { exampleText } from "./examples.js";
import { serverDoc } from "./servers.js";

type Argument = [name: string, type: string, doc: string];

const SECRET = "String, Sensitive";
const LOGIN: Argument[] = [
  ["username", "String", "Username to authenticate with."],
  ["password", SECRET, "Password that goes with `username`."],
];
const OAUTH2: Argument[] = [
  ["client_id", "String", "OAuth2 client ID."],
  ["client_secret", SECRET, "OAuth2 client secret."],
  ["refresh_token", SECRET, "OAuth2 refresh token to get access tokens with."],
  [
    "refresh_token_cache",
    "String",
    "Path of the file that keeps the refresh token when the server replaces it. Defaults to one in the user's cache folder.",
  ],
  ["token_url", "String", "URL of the OAuth2 token endpoint."],
  ["refresh_url", "String", "URL at which refresh tokens are used, if that is not the token endpoint."],
  ["discovery_url", "String", "URL of an OpenID configuration, or of its issuer, that names the token endpoint."],
  ["scopes", "List of String", "OAuth2 scopes to ask for."],
  ["audience", "String", "OAuth2 audience to ask for."],
];
const CONNECTION: Argument[] = [
  ["headers", "Map of String, Sensitive", "Headers to send with every request."],
  [
    "allowed_hosts",
    "List of String",
    "Other hosts that the API may send a read to while `endpoint` is set. They get no credentials.",
  ],
  ["ca_certificate", "String", "Certificate authority to trust besides the system's, as PEM text or a path."],
  ["client_certificate", "String", "Client certificate for mutual TLS, as PEM text or a path."],
  ["client_key", SECRET, "Private key of `client_certificate`, as PEM text or a path."],
  ["max_retries", "Number", "How often a failed request may be repeated."],
  ["requests_per_second", "Number", "Most requests to send in a second. There is no limit by default."],
];

const INSECURE: Argument = [
  "insecure",
  "Boolean",
  "Whether to accept any certificate from the API. Whoever is between can then read the credentials.",
];

/** The README, the registry's front page and the example of a provider block. */
export function providerPages(model: ProviderModel): RenderedFile[] {
  const { name, endpoint, basePath } = model;
  const variable = (setting: string) => `${name}_${setting}`.toUpperCase();
  const [preferred] = model.auth;
  const secrets =
    preferred?.kind === "Token"
      ? [preferred.setting]
      : preferred?.kind === "Basic" || preferred?.kind === "Digest"
        ? ["username", "password"]
        : preferred
          ? ["client_id", "client_secret"]
          : [];
  const needed = [
    ...(endpoint ? [] : [["endpoint", `https://${name}.example.com${basePath ?? ""}`] as const]),
    ...(exposedDefaults(model).includes("endpoint")
      ? [["endpoint", `https://${name}.example.com${/^[^/]*\/\/[^/]*(.*)/s.exec(endpoint ?? "")?.[1] ?? ""}`] as const]
      : []),
    ...[...model.variables, ...model.shared]
      .filter((one) => !one.default)
      .map((one) => [one.name, publishedShared(model).get(one.name) ?? one.enum?.[0] ?? "acme"] as const),
  ];
  const width = Math.max(0, ...needed.map(([setting]) => setting.length));
  const example = fill("provider.tf", {
    name,
    source: hclString(model.publish.registry ? addressOf(model) : `${model.namespace}/${packageOf(model)}`),
    credentials: secrets.length > 0 ? [secrets.map(variable).join(" and ")] : [],
    settings: needed.map(([setting, value]) => ({ name: setting.padEnd(width), value: hclString(value) })),
  });

  const common = { name, doc: markdown(model.doc), example };
  const index = fill("index.md", {
    ...common,
    pageTitle: yamlString(`${name} Provider`),
    summary: yamlString(model.doc),
    settings: argumentsOf(model).map(([setting, type, doc]) => {
      const { name: other = setting, env = [] } = model.face?.arguments[setting] ?? {};
      const also = other === setting ? "" : ` It may also be written \`${setting}\`.`;
      return { name: other, type, doc: doc + also, variable: [variable(setting), ...env].join("` or `") };
    }),
    locals: schemaSections(model.face?.locals ?? [], {
      owner: "the provider",
      isUnread: true,
      link: markdownCode,
      embedded: () => undefined,
    }),
  });
  return [
    {
      path: "README.md",
      content: fill("README.md", {
        ...common,
        prefix: name.toUpperCase(),
        addresses: addressesOf(model)
          .map(hclString)
          .map((address, _, all) => address.padEnd(all[0]?.length ?? 0)),
        source: model.publish.tfsmith && shellWord(model.publish.tfsmith),
        firstResource: firstResource(model),
      }),
      owner: "user",
    },
    { path: "docs/index.md", content: index, owner: "tfsmith" },
    { path: "examples/provider/provider.tf", content: example, owner: "tfsmith" },
  ];
}

/** The example of a plain object with no parent, if there is one. */
function firstResource(model: ProviderModel): string {
  const isTop = ({ kind, delete: remove, attributes }: Resource) =>
    kind === "Owned" && remove && !attributes.some(({ is }) => is.has("Parent") && is.has("Required"));
  const [resource] = [
    ...model.resources.filter(isTop).sort((a, b) => a.name.length - b.name.length),
    ...model.resources,
  ];
  if (!resource) return "";
  return `\n${exampleText(model, publishedExample(model, resource))}`;
}

function argumentsOf(model: ProviderModel): Argument[] {
  const { endpoint, basePath, auth, variables, shared } = model;
  const labels: Argument = [
    "default_labels",
    "Map of String",
    "Labels for every resource that has `labels`. A resource's own win.",
  ];
  const where = endpoint
    ? exposedDefaults(model).includes("endpoint")
      ? ` It must be set when credentials or \`headers\` are, since the API's own address, ${markdownCode(endpoint)}, is not encrypted.`
      : ` Defaults to ${markdownCode(endpoint)}.`
    : basePath
      ? ` It must end with ${markdownCode(basePath)}.`
      : "";
  const tokens = auth.flatMap((scheme): Argument[] =>
    scheme.kind === "Token" ? [[scheme.setting, SECRET, sentence(scheme.doc ?? "Secret to authenticate with")]] : [],
  );
  const grant = auth.find((scheme) => scheme.kind === "OAuth2");
  const has = (kind: string) => auth.some((scheme) => scheme.kind === kind);
  const tokenFile: Argument = [
    "token_file",
    "String",
    "Path of a file that holds the token. It is read again whenever it changes.",
  ];
  return [
    ["endpoint", "String", `Base URL of the API.${where}`],
    ...model.servers.map((server): Argument => [server.setting, "String", serverDoc(model, server)]),
    ...tokens,
    ...(has("Token") ? [tokenFile] : []),
    ...(has("Basic") || has("Digest") || has("OAuth2") ? LOGIN : []),
    ...(grant ? oauth2Arguments(grant.scopes) : []),
    ...variables.map((one) => declared(one, `Value of \`{${one.wire}}\` in the endpoint`)),
    ...shared.map((one) =>
      declared(one, `Value of \`${one.name}\` wherever a resource or a data source leaves it out`),
    ),
    ...(takesDefaultLabels(model) ? [labels] : []),
    ...CONNECTION,
    ...(model.face?.arguments.insecure ? [INSECURE] : []),
  ];
}

function oauth2Arguments(scopes: readonly string[]): Argument[] {
  const byDefault = scopes.length > 0 ? ` Defaults to ${scopes.map(markdownCode).join(", ")}.` : "";
  return OAUTH2.map(([name, type, doc]) => [name, type, name === "scopes" ? doc + byDefault : doc]);
}

function declared(setting: ProviderSetting, fallback: string): Argument {
  const values = setting.enum?.length ? ` One of ${setting.enum.map(markdownCode).join(", ")}.` : "";
  const byDefault = setting.default ? ` Defaults to ${markdownCode(setting.default)}.` : "";
  return [setting.name, "String", `${sentence(setting.doc ?? fallback)}${values}${byDefault}`];
}

function sentence(text: string): string {
  return markdown(text).replace(/\.?$/, ".");
}
