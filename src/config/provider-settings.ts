import { z } from "zod";
import { providerFaceOptions } from "./face-settings.js";
import { deletionPolicy, name, names, operation, setting } from "./setting.js";

export const authSchema = z.discriminatedUnion("type", [
  z.strictObject({
    type: setting(z.literal("bearer"), "Sends the provider's `token` as `Authorization: Bearer TOKEN`.", "bearer"),
  }),
  z.strictObject({
    type: setting(
      z.literal("basic"),
      "Sends the provider's `username` and `password` by HTTP basic authentication.",
      "basic",
    ),
  }),
  z.strictObject({
    type: setting(
      z.literal("digest"),
      "Uses the provider's `username` and `password` for HTTP digest authentication.",
      "digest",
    ),
  }),
  z.strictObject({
    type: setting(z.literal("api_key"), "Sends a key in a header, a query parameter or a cookie.", "api_key"),
    in: setting(
      z.enum(["header", "query", "cookie"]).default("header"),
      "For `api_key`: where the key goes. The default is `header`.",
      "query",
    ),
    name: setting(z.string(), "For `api_key`: the name of the header, query parameter or cookie.", "X-API-Key"),
    prefix: setting(z.string().optional(), "For `api_key`: text to send before the key.", "Token "),
    setting: setting(name.optional(), "For `api_key`: the name of the provider's argument for the key.", "admin_key"),
  }),
  z.strictObject({
    type: setting(z.literal("oauth2"), "Gets access tokens from an OAuth2 server, and renews them.", "oauth2"),
    token_url: setting(
      z.string().optional(),
      "For `oauth2`: the URL of the token endpoint. One that starts with a slash is on the API's host.",
      "/oauth/token",
    ),
    refresh_url: setting(
      z.string().optional(),
      "For `oauth2`: the URL that takes refresh tokens, if that is not the token endpoint.",
      "/oauth/refresh",
    ),
    discovery_url: setting(
      z.string().optional(),
      "For `oauth2`: the URL of an OpenID Connect configuration, which names the token endpoint.",
      "https://login.acme.example/.well-known/openid-configuration",
    ),
    scopes: setting(names.optional(), "For `oauth2`: the scopes to ask for.", ["widgets:write"]),
  }),
]);

export const providerSchema = z.strictObject({
  name: setting(
    z.string().regex(/^[a-z][a-z0-9]*$/, "must be lower case letters and digits, starting with a letter"),
    "The provider's name. It is the prefix of its resource types and of its environment variables.",
    "acme",
  ),
  namespace: setting(z.string(), "The provider's namespace in the registry.", "acme-corp"),
  module: setting(z.string(), "The path of the provider's Go module.", "github.com/acme-corp/terraform-provider-acme"),
  description: setting(z.string().optional(), "The provider's description in the docs.", "Manages Acme widgets."),
  endpoint: setting(
    z.string().optional(),
    "The API's base URL, for users who set no `endpoint`. By default, it is the spec's server.",
    "https://api.acme.example/v1",
  ),
  servers: setting(
    z
      .record(name, z.string().regex(/^(https?:\/\/.|[/{])/i, "must be a URL, or a path on the endpoint's host"))
      .optional(),
    "The default URLs of the API's other servers, each under the name of its argument in the provider block.",
    { uploads_endpoint: "https://uploads.acme.example" },
  ),
  routes: setting(
    z
      .record(
        z.string(),
        z.strictObject({
          server: setting(
            name.optional(),
            "The provider argument that holds the base URL for these operations: `endpoint`, or one of `servers`.",
            "uploads_endpoint",
          ),
          credentials: setting(
            names.optional(),
            "The credentials that these operations take: the arguments that hold tokens, and `basic`, `digest` or `oauth2`.",
            ["token"],
          ),
        }),
      )
      .optional(),
    "Which server and credentials an operation uses, in place of what the spec says. Each key is an operation, in which `*` matches any text.",
    { "* /files*": { server: "uploads_endpoint" } },
  ),
  headers: setting(z.record(z.string(), z.string()).optional(), "Headers that the provider sends with every request.", {
    "Acme-Version": "2026-01-01",
  }),
  shared: setting(
    z
      .record(
        z.string(),
        z.strictObject({
          default: setting(
            z.string().optional(),
            "The value to use if neither the resource nor the provider block sets one.",
            "main",
          ),
        }),
      )
      .optional(),
    "The parameters that users can set once in the provider block, and then leave out of each resource.",
    { project: {} },
  ),
  auth: setting(
    z.array(authSchema).optional(),
    "How the provider authenticates, in place of the spec's security schemes. Put the preferred way first.",
    [{ type: "api_key", name: "X-API-Key" }],
  ),
  deletion_policy: setting(
    deletionPolicy.optional(),
    "Adds the attribute `deletion_policy` to every resource, with this default.",
    "delete",
  ),
  credential_check: setting(
    z.union([operation, z.literal(false)]).optional(),
    "A GET operation that fails without valid credentials. The provider calls it before it takes a 404 to mean that an object was deleted. `false` turns that off.",
    "GET /me",
  ),
  ...providerFaceOptions,
});

export type ProviderSettings = z.output<typeof providerSchema>;
