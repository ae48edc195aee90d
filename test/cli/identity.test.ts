import { expect, test } from "vitest";
import { nameFromTitle } from "../../src/commands/identity.js";

test.each([
  ["Acme API", "acme"],
  ["The Acme Cloud REST API v2", "acmecloud"],
  ["Acme v3 REST API", "acme"],
  ["Acme's Public API", "acme"],
  ["Acme Authoritative HTTP API", "acme"],
  ["Swagger Widgets - OpenAPI 3.0", "widgets"],
  ["Café: orders", "cafe"],
  ["42things", "things"],
  ["API", "api"],
  ["日本語", "api"],
  ["", "api"],
])("%j gives the name %s", (title, name) => expect(nameFromTitle(title)).toBe(name));
