import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { execa } from "execa";
import { putOnPath } from "../../scripts/setup/tools.js";
import { cacheFolder, fillOnce } from "../../src/tools/cache.js";
import { apiClient } from "../support/api-client.js";
import { freePort } from "../support/loopback.js";
import { scratchFolder } from "../support/scratch.js";
import { launch, type RealServer } from "./process.js";

const VERSION = "26.5.6";

/** It does not serve its spec. */
export interface Keycloak extends Omit<RealServer, "spec"> {
  token: string;
  /** The administrator, for the client credentials grant. */
  client: { id: string; secret: string };
}

/** A new Keycloak in development mode, with a token for its administrator that lasts an hour. */
export async function startKeycloak(): Promise<Keycloak> {
  await putOnPath("java");
  const dir = scratchFolder("keycloak");
  await execa("tar", ["-xzf", await archive(), "-C", dir, "--strip-components=1"]);

  const url = `http://127.0.0.1:${await freePort()}`;
  const secret = randomBytes(16).toString("hex");
  const env = {
    PATH: process.env.PATH,
    HOME: dir,
    JAVA_OPTS_KC_HEAP: "-Xms64m -Xmx768m",
    // The transaction manager would otherwise bind a port for its process id.
    JAVA_OPTS_APPEND:
      "-XX:TieredStopAtLevel=1 -DCoreEnvironmentBean.processImplementationClassName=com.arjuna.ats.internal.arjuna.utils.UuidProcessId",
    KC_BOOTSTRAP_ADMIN_CLIENT_ID: "test",
    KC_BOOTSTRAP_ADMIN_CLIENT_SECRET: secret,
  };
  const signIn = async (): Promise<string | undefined> => {
    const body = new URLSearchParams({ grant_type: "client_credentials", client_id: "test", client_secret: secret });
    const answer = await fetch(`${url}/realms/master/protocol/openid-connect/token`, { method: "POST", body });
    return (await answer.json()).access_token;
  };
  const log = join(dir, "server.log");
  const stop = await launch({
    command: join(dir, "bin", "kc.sh"),
    args: ["start-dev", "--http-host=127.0.0.1", `--http-port=${new URL(url).port}`, "--cache=local"],
    options: { cwd: dir, env, extendEnv: false },
    log,
    isReady: async () => (await signIn()) !== undefined,
    seconds: 600,
  });

  const as = (token?: string) => apiClient(url, { authorization: `Bearer ${token}` });
  await as(await signIn())("PUT", "/admin/realms/master", { accessTokenLifespan: 3600 });
  const token = (await signIn()) ?? "";
  return { url, api: as(token), log, stop, token, client: { id: "test", secret } };
}

/** Its makers publish it to Maven Central. */
async function archive(): Promise<string> {
  const folder = join(cacheFolder(), "tools", `keycloak-${VERSION}`);
  await fillOnce(folder, async () => {
    const artifact = `-Dartifact=org.keycloak:keycloak-quarkus-dist:${VERSION}:tar.gz`;
    await execa(await putOnPath("maven"), ["-B", "-q", "dependency:copy", artifact, `-DoutputDirectory=${folder}`], {
      cwd: scratchFolder("maven"),
    });
  });
  return join(folder, `keycloak-quarkus-dist-${VERSION}.tar.gz`);
}
