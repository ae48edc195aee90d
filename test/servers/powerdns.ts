import { randomBytes } from "node:crypto";
import { existsSync, readdirSync, realpathSync } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import initSqlJs from "sql.js";
import { findTool } from "../../scripts/setup/tools.js";
import { apiClient } from "../support/api-client.js";
import { toJson } from "../support/json.js";
import { freePort } from "../support/loopback.js";
import { scratchFolder } from "../support/scratch.js";
import { launch, type RealServer } from "./process.js";

export interface PowerDns extends RealServer {
  apiKey: string;
  /** The `server_id` in every path. */
  serverId: string;
}

const SCHEMA_FOLDERS = ["pdns-backend-sqlite3/schema", "doc/pdns", "doc/pdns-backend-sqlite", "doc/powerdns"];

/** A new PowerDNS authoritative server with no zones. Its SQLite backend answers 500 to some concurrent writes. */
export async function startPowerDns(): Promise<PowerDns> {
  const command = await findTool("powerdns");
  const prefix = join(realpathSync(command), "..", "..");
  const dir = scratchFolder("powerdns");
  await createDatabase(prefix, join(dir, "pdns.db"));

  // Unpacked packages keep their libraries and backends where the server would not look.
  const libraries = readdirSync(join(prefix, "lib"))
    .filter((name) => name.includes("-linux-"))
    .map((name) => join(prefix, "lib", name));
  const modules = libraries.map((folder) => join(folder, "pdns")).find(existsSync);

  const port = await freePort();
  const apiKey = randomBytes(16).toString("hex");
  const settings = {
    ...(modules && { "module-dir": modules }),
    launch: "gsqlite3",
    "gsqlite3-database": join(dir, "pdns.db"),
    "gsqlite3-dnssec": "yes",
    "local-address": "127.0.0.1",
    "local-port": await freePort(),
    "query-local-address": "127.0.0.1",
    api: "yes",
    "api-key": apiKey,
    "webserver-address": "127.0.0.1",
    "webserver-port": port,
    // These would send DNS queries and notifications to other hosts.
    "security-poll-suffix": "",
    "only-notify": "",
    // Relative, because a socket's path has a short limit.
    "socket-dir": ".",
    "write-pid": "no",
    "disable-syslog": "yes",
  };
  const lines = Object.entries(settings).map(([name, value]) => `${name}=${value}\n`);
  await writeFile(join(dir, "pdns.conf"), lines.join(""));

  const origin = `http://127.0.0.1:${port}`;
  const credentials = { "x-api-key": apiKey };
  const url = `${origin}/api/v1`;
  const api = apiClient(url, credentials);
  const log = join(dir, "server.log");
  const stop = await launch({
    command,
    args: [`--config-dir=${dir}`],
    options: { cwd: dir, extendEnv: false, env: { LD_LIBRARY_PATH: libraries.join(":") } },
    log,
    isReady: async () => (await api("GET", "/servers/localhost/zones")).status === 200,
  });

  const spec = join(dir, "swagger.json");
  await writeFile(spec, toJson((await apiClient(origin, credentials)("GET", "/api/docs")).body));
  return { url, spec, api, log, stop, apiKey, serverId: "localhost" };
}

async function createDatabase(prefix: string, file: string): Promise<void> {
  const candidates = SCHEMA_FOLDERS.map((folder) => join(prefix, "share", folder, "schema.sqlite3.sql"));
  const schema = candidates.find(existsSync);
  if (!schema) throw new Error(`Install PowerDNS's SQLite backend: its schema is not at ${candidates.join(" or ")}`);
  const database = new (await initSqlJs()).Database();
  database.exec(await readFile(schema, "utf8"));
  await writeFile(file, database.export());
  database.close();
}
