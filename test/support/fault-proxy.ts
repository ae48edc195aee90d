import { createHash } from "node:crypto";
import { request as httpRequest, type IncomingMessage, type ServerResponse } from "node:http";
import { buffer } from "node:stream/consumers";
import { assertLoopback, listen } from "./loopback.js";

export const FAULT_KINDS = ["429", "503", "reset", "cut"] as const;

export interface Fault {
  kind: (typeof FAULT_KINDS)[number];
  /** "after" lets the server act on the request, and spoils only the answer. */
  when: "before" | "after";
}

export interface ProxiedCall {
  method: string;
  /** With the query. */
  path: string;
  body: string;
  fault?: Fault;
}

export interface FaultOptions {
  seed?: number;
  /** The share of calls that fail, from 0 (the default) to 1. */
  rate?: number;
  kinds?: readonly Fault["kind"][];
  /** When a random fault strikes. By default a status comes before forwarding, and a reset or a cut on either side. */
  when?: Fault["when"] | ((call: ProxiedCall) => Fault["when"] | undefined);
  /** Decides a call ahead of chance: a fault, "pass", or undefined to leave it to `rate`. */
  rule?: (call: ProxiedCall) => Fault | "pass" | undefined;
  /** The Retry-After header of a 429 or 503. */
  retryAfter?: string;
}

export interface FaultProxy {
  /** Use it in place of the target. */
  url: string;
  /** Changes hold for the calls that follow. */
  options: FaultOptions;
  calls: ProxiedCall[];
  close(): Promise<void>;
}

/** A reverse proxy that fails some calls. */
export async function startFaultProxy(target: string, options: FaultOptions = {}): Promise<FaultProxy> {
  assertLoopback(target);
  const { origin: upstream } = new URL(target);
  const calls: ProxiedCall[] = [];
  const attempts = new Map<string, number>();

  function chooseFault(call: ProxiedCall): Fault | undefined {
    const { seed = 1, rate = 0, kinds = FAULT_KINDS, when, rule } = options;
    const ruled = rule?.(call);
    if (ruled) return ruled === "pass" ? undefined : ruled;
    // Drawn from the call and its attempt, so that the order in which parallel calls arrive does not matter.
    const identity = `${call.method} ${call.path} ${call.body}`;
    attempts.set(identity, (attempts.get(identity) ?? 0) + 1);
    const digest = createHash("sha256")
      .update(`${seed} ${attempts.get(identity)} ${identity}`)
      .digest();
    const draw = (index: number) => digest.readUInt32BE(index * 4) / 2 ** 32;
    const kind = kinds[Math.floor(draw(1) * kinds.length)];
    if (!kind || draw(0) >= rate) return undefined;
    const usual = kind === "429" || kind === "503" || draw(2) < 0.5 ? "before" : "after";
    return { kind, when: (typeof when === "function" ? when(call) : when) ?? usual };
  }

  async function relay(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const body = await buffer(incoming);
    const call: ProxiedCall = { method: incoming.method ?? "GET", path: incoming.url ?? "/", body: body.toString() };
    const fault = chooseFault(call);
    calls.push({ ...call, fault });
    const answer = fault?.when === "before" ? undefined : await forward(upstream, incoming, body);
    if (fault) strike(fault, response, answer, options.retryAfter);
    else if (answer) response.writeHead(answer.status, answer.headers).end(answer.body);
  }

  const { origin, close } = await listen((incoming, response) => {
    relay(incoming, response).catch((error) => response.writeHead(502).end(String(error)));
  });
  return { url: origin + target.slice(upstream.length), options, calls, close };
}

type Forwarded = Awaited<ReturnType<typeof forward>>;

/** The Host header is kept, so that the server's links lead back through the proxy. */
async function forward(upstream: string, { method, url: path, headers }: IncomingMessage, body: Buffer) {
  const answer = await new Promise<IncomingMessage>((resolve, reject) => {
    httpRequest(upstream, { method, path, headers, agent: false }, resolve).on("error", reject).end(body);
  });
  const { "transfer-encoding": _encoding, connection: _connection, ...rest } = answer.headers;
  return { status: answer.statusCode ?? 502, headers: rest, body: await buffer(answer) };
}

function strike({ kind }: Fault, response: ServerResponse, answer: Forwarded | undefined, retryAfter?: string): void {
  if (kind === "429" || kind === "503") {
    if (retryAfter !== undefined) response.setHeader("retry-after", retryAfter);
    response.writeHead(Number(kind), { "content-type": "application/json" }).end('{"message":"try again later"}');
  } else if (kind === "cut" && answer && answer.body.length > 1) {
    response.writeHead(answer.status, { ...answer.headers, "content-length": answer.body.length });
    response.write(answer.body.subarray(0, answer.body.length >> 1), () => response.socket?.end());
  } else if (kind === "cut") {
    // There is no body to cut, and a whole status line would claim a result.
    response.socket?.end("HTTP/1.1 ");
  } else {
    response.socket?.resetAndDestroy();
  }
}
