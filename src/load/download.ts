import { InputError } from "../shared/errors.js";
import { limits } from "./limits.js";
import { percentDecoded } from "./pointer.js";
import { MissingError, readStream } from "./source.js";

/** Headers, and the one origin that may see them. */
export interface Credentials {
  origin: string;
  headers: Headers;
}

/** A URL as it may be shown or saved: a user, a password or a query can hold a secret. */
export function publicUrl(url: URL): string {
  return `${url.protocol}//${url.host}${url.pathname}`;
}

export function parseUrl(text: string): URL {
  if (!URL.canParse(text)) throw new InputError("the URL is not valid");
  return new URL(text);
}

export function credentialsFor(url: URL, given: Record<string, string> = {}): Credentials {
  const headers = new Headers();
  if (url.username || url.password) {
    const pair = `${percentDecoded(url.username)}:${percentDecoded(url.password)}`;
    headers.set("authorization", `Basic ${Buffer.from(pair).toString("base64")}`);
  }
  for (const [name, value] of Object.entries(given)) {
    try {
      headers.set(name, value);
    } catch {
      // The error itself would quote the value.
      throw new InputError("a --header has a character that HTTP does not allow in its name or value");
    }
  }
  return { origin: url.origin, headers };
}

/** Follows redirects itself, so that each step is checked and gets only the headers meant for its host. */
export async function download(
  start: URL,
  credentials: Credentials | undefined,
  checkRedirect?: (url: URL) => void,
): Promise<{ bytes: Uint8Array; url: URL }> {
  const name = publicUrl(start);
  const signal = AbortSignal.timeout(limits.downloadSeconds * 1000);
  let url = new URL(start);
  try {
    const send = await sender();
    for (let step = 0; step <= limits.redirects; step++) {
      url.username = "";
      url.password = "";
      const headers = new Headers(credentials && isSameHost(url, credentials.origin) ? credentials.headers : undefined);
      if (!headers.has("accept")) headers.set("accept", "application/json, application/yaml, */*;q=0.8");
      const response = await send(url, { headers: [...headers], redirect: "manual", signal });
      if (response.ok) return { bytes: response.body ? await readStream(response.body, name) : new Uint8Array(), url };
      await response.body?.cancel();
      const location = response.headers.get("location");
      if (response.status >= 400 || !location) throw statusError(publicUrl(url), response.status);
      url = new URL(location, url);
      if (!/^https?:$/.test(url.protocol)) throw new InputError(`${name} redirects to a ${url.protocol} URL`);
      checkRedirect?.(url);
    }
  } catch (error) {
    if (error instanceof InputError) throw error;
    const cause = (error as Error).cause as NodeJS.ErrnoException | undefined;
    const reason = signal.aborted ? `no answer in ${limits.downloadSeconds} seconds` : (cause?.code ?? cause?.message);
    throw new InputError(`cannot download ${name}: ${reason ?? "the request failed"}`);
  }
  throw new InputError(`${name} redirects more than ${limits.redirects} times`);
}

/** Node's own `fetch` ignores the proxy variables. The library that reads them is large, so it is loaded only for them. */
export async function sender() {
  const variables = ["HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"];
  if (!variables.some((name) => process.env[name])) return fetch;
  const undici = await import("undici");
  let dispatcher: InstanceType<typeof undici.EnvHttpProxyAgent>;
  try {
    // Many proxies open a tunnel for HTTPS alone.
    dispatcher = new undici.EnvHttpProxyAgent({ proxyTunnel: false });
  } catch {
    // The error itself would quote the value, which may hold a password.
    throw new InputError("HTTP_PROXY or HTTPS_PROXY is not a URL such as http://proxy.example.com:3128");
  }
  return (url: URL, options: Parameters<typeof undici.fetch>[1]) => undici.fetch(url, { ...options, dispatcher });
}

/** The same origin, or its upgrade to HTTPS. */
export function isSameHost(url: URL, origin: string): boolean {
  return url.origin === origin || (url.port === "" && url.origin === origin.replace(/^http:/, "https:"));
}

function statusError(name: string, status: number): InputError {
  const message = `${name} answered HTTP ${status}`;
  if (status === 404 || status === 410) return new MissingError(`${message}: nothing is at that address`);
  if (status !== 401 && status !== 403) return new InputError(message);
  return new InputError(`${message}: it needs valid credentials, as in --header "Authorization: Bearer ..."`);
}
