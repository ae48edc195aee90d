import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { startGitea } from "./gitea.js";
import { startPowerDns } from "./powerdns.js";

test.each([
  { name: "Gitea", start: startGitea, path: "/orgs", body: { username: "acme" }, key: "acme" },
  {
    name: "PowerDNS",
    start: startPowerDns,
    path: "/servers/localhost/zones",
    body: { name: "example.test.", kind: "Native" },
    key: "example.test.",
  },
])("$name starts, serves its spec, keeps an object and stops", async ({ start, path, body, key }) => {
  const server = await start();
  try {
    expect(JSON.parse(readFileSync(server.spec, "utf8")).swagger).toBe("2.0");
    expect((await server.api("POST", path, body)).status).toBe(201);
    expect((await server.api("GET", `${path}/${key}`)).body.name).toBe(key);
  } finally {
    await server.stop();
  }
  await expect(server.api("GET", path)).rejects.toThrow();
});
