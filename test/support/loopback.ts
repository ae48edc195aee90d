import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";

export interface Listening {
  /** `http://127.0.0.1:PORT` */
  origin: string;
  close(): Promise<void>;
}

/** Serves on a free loopback port. A server that is never closed does not keep the process alive. */
export async function listen(listener: RequestListener): Promise<Listening> {
  const server = createServer(listener).unref();
  // Closing an idle connection just as a client reuses it would be a fault that no test asked for.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async close() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}

export async function freePort(): Promise<number> {
  const { origin, close } = await listen(() => {});
  await close();
  return Number(new URL(origin).port);
}

export function assertLoopback(url: string): void {
  if (!/^(127(\.\d+){3}|localhost|\[::1\])$/.test(new URL(url).hostname)) {
    throw new Error(`Tests only call loopback, and ${url} is elsewhere`);
  }
}
