import { randomBytes } from "node:crypto";
import { readFile, writeFile } from "node:fs/promises";
import { request } from "node:https";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { execa } from "execa";
import { findTool } from "../../scripts/setup/tools.js";
import type { ApiAnswer, ApiClient } from "../support/api-client.js";
import { parseJson, toJson } from "../support/json.js";
import { freePort } from "../support/loopback.js";
import { scratchFolder } from "../support/scratch.js";
import { launch, type RealServer } from "./process.js";

export interface Kubernetes extends RealServer {
  token: string;
  /** The path of the certificate that the server presents. */
  certificate: string;
}

/** A new Kubernetes API server and its etcd. There is no node and no controller, so nothing that it stores is run. */
export async function startKubernetes(): Promise<Kubernetes> {
  const dir = scratchFolder("kubernetes");
  const options = { cwd: dir };
  const token = randomBytes(16).toString("hex");
  await writeFile(join(dir, "tokens.csv"), `${token},admin,admin,system:masters\n`);
  const selfSigned = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -keyout key.pem -out certificate.pem";
  await execa(await findTool("openssl"), [...selfSigned.split(" "), "-addext", "subjectAltName=IP:127.0.0.1"], options);
  const certificate = join(dir, "certificate.pem");

  const store = `http://127.0.0.1:${await freePort()}`;
  const stopStore = await launch({
    command: await findTool("etcd"),
    args: flags({
      "data-dir": "etcd",
      "unsafe-no-fsync": true,
      "listen-client-urls": store,
      "advertise-client-urls": store,
      "listen-peer-urls": "unix://peer:0",
      "initial-advertise-peer-urls": "unix://peer:0",
      "initial-cluster": "default=unix://peer:0",
    }),
    options,
    log: join(dir, "etcd.log"),
    isReady: async () => (await fetch(`${store}/health`)).ok,
  });

  try {
    const port = await freePort();
    const url = `https://127.0.0.1:${port}`;
    const api = tlsClient(url, token, await readFile(certificate));
    const log = join(dir, "server.log");
    const stopServer = await launch({
      command: await findTool("kubernetes"),
      args: flags({
        "etcd-servers": store,
        "bind-address": "127.0.0.1",
        "advertise-address": "127.0.0.1",
        "secure-port": port,
        "endpoint-reconciler-type": "none",
        "service-cluster-ip-range": "10.0.0.0/24",
        "tls-cert-file": "certificate.pem",
        "tls-private-key-file": "key.pem",
        "token-auth-file": "tokens.csv",
        "authorization-mode": "RBAC",
        // No controller makes the account that this would demand of every pod.
        "disable-admission-plugins": "ServiceAccount",
        "service-account-issuer": url,
        "service-account-key-file": "key.pem",
        "service-account-signing-key-file": "key.pem",
      }),
      options,
      log,
      isReady: async () => (await api("GET", "/readyz")).status === 200,
    });
    const spec = join(dir, "swagger.json");
    await writeFile(spec, toJson((await api("GET", "/openapi/v2")).body));
    return { url, spec, api, log, token, certificate, stop: () => stopServer().then(stopStore) };
  } catch (error) {
    await stopStore();
    throw error;
  }
}

const flags = (values: object) => Object.entries(values).map(([name, value]) => `--${name}=${value}`);

/** `fetch` cannot be told of one more certificate. */
function tlsClient(url: string, token: string, ca: Buffer): ApiClient {
  return (method, path, body, more = {}) =>
    new Promise<ApiAnswer>((resolve, reject) => {
      const headers = { authorization: `Bearer ${token}`, "content-type": "application/json", ...more };
      request(url + path, { method, headers, ca }, (response) => {
        const type = response.headers["content-type"] ?? "";
        text(response).then((answer) => {
          const parsed = type.includes("json") ? parseJson(answer) : answer;
          resolve({ status: response.statusCode ?? 0, headers: new Headers({ "content-type": type }), body: parsed });
        }, reject);
      })
        .on("error", reject)
        .end(body === undefined ? undefined : toJson(body));
    });
}
