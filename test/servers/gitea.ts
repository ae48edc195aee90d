import { randomBytes } from "node:crypto";
import { chown, copyFile, link, realpath, writeFile } from "node:fs/promises";
import { userInfo } from "node:os";
import { basename, join } from "node:path";
import { execa } from "execa";
import { findTool } from "../../scripts/setup/tools.js";
import { apiClient } from "../support/api-client.js";
import { freePort } from "../support/loopback.js";
import { scratchFolder } from "../support/scratch.js";
import { launch, type RealServer } from "./process.js";

export interface Gitea extends RealServer {
  token: string;
  username: string;
  password: string;
}

/** A new Gitea with one administrator. It needs git on PATH. */
export async function startGitea(): Promise<Gitea> {
  const dir = scratchFolder("gitea");
  const port = await freePort();
  const origin = `http://127.0.0.1:${port}`;
  const { name: user, ...ids } = await unprivilegedUser();
  const config = join(dir, "app.ini");
  await writeFile(config, settings(dir, port, user));

  let command = await findTool("gitea");
  if (ids.uid !== undefined && ids.gid !== undefined) {
    // The cache is in root's home, which is closed to that user.
    const original = await realpath(command);
    command = join(dir, basename(command));
    await link(original, command).catch(() => copyFile(original, command));
    for (const path of [dir, config]) await chown(path, ids.uid, ids.gid);
  }

  const { PATH, SystemRoot } = process.env;
  const env = { PATH, SystemRoot, HOME: dir, USER: user, USERNAME: user, TZ: "UTC" };
  const options = { ...ids, cwd: dir, env, extendEnv: false };
  const common = ["--work-path", dir, "--config", config];
  const gitea = (...args: string[]) => execa(command, [...common, ...args], options);

  const username = "testadmin";
  const password = randomBytes(16).toString("hex");
  const account = ["--username", username, "--password", password, "--email", `${username}@example.test`];
  await gitea("migrate");
  await gitea("admin", "user", "create", "--admin", "--must-change-password=false", ...account);
  const tokenArgs = ["--username", username, "--token-name", "test", "--scopes", "all", "--raw"];
  const { stdout } = await gitea("admin", "user", "generate-access-token", ...tokenArgs);
  const token = stdout.trim().split("\n").at(-1) ?? "";

  const url = `${origin}/api/v1`;
  const api = apiClient(url, { authorization: `token ${token}` });
  const log = join(dir, "server.log");
  const isReady = async () => (await api("GET", "/user")).status === 200;
  const stop = await launch({ command, args: [...common, "web"], options, log, isReady });

  const spec = join(dir, "swagger.json");
  await writeFile(spec, await (await fetch(`${origin}/swagger.v1.json`)).text());
  return { url, spec, api, log, stop, token, username, password };
}

/** Gitea refuses to run as root. */
async function unprivilegedUser(): Promise<{ name: string; uid?: number; gid?: number }> {
  if (process.getuid?.() !== 0) return { name: userInfo().username };
  const id = async (flag: string) => Number((await execa("id", [flag, "nobody"])).stdout);
  return { name: "nobody", uid: await id("-u"), gid: await id("-g") };
}

/** Everything that would reach beyond loopback is off. */
function settings(dir: string, port: number, user: string): string {
  return `RUN_USER = ${user}
WORK_PATH = ${dir}

[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = http://127.0.0.1:${port}/
DISABLE_SSH = true
; With that file, adding a key while a user is deleted can deadlock the server.
SSH_CREATE_AUTHORIZED_KEYS_FILE = false
OFFLINE_MODE = true

[database]
DB_TYPE = sqlite3
PATH = ${join(dir, "gitea.db")}
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 20000

[security]
INSTALL_LOCK = true
SECRET_KEY = ${randomBytes(16).toString("hex")}

[service]
DISABLE_REGISTRATION = true

[openid]
ENABLE_OPENID_SIGNIN = false

[repository]
DISABLE_MIGRATIONS = true

[mirror]
ENABLED = false

[webhook]
ALLOWED_HOST_LIST = loopback

[cron.update_checker]
ENABLED = false
`;
}
