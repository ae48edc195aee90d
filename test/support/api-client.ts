import { type Json, parseJson, toJson } from "./json.js";
import { assertLoopback } from "./loopback.js";

export interface ApiAnswer {
  status: number;
  headers: Headers;
  /** Parsed if it is JSON, else the text; undefined if there is none. */
  body: Json;
}

/** Calls an API behind Terraform's back. No status is an error, and redirects are not followed. */
export type ApiClient = (method: string, path: string, body?: Json, headers?: HeaderMap) => Promise<ApiAnswer>;
type HeaderMap = Record<string, string>;

export function apiClient(baseUrl: string, credentials: HeaderMap = {}): ApiClient {
  assertLoopback(baseUrl);
  return async (method, path, body, headers = {}) => {
    const response = await fetch(baseUrl + path, {
      method,
      redirect: "manual",
      headers: {
        accept: "application/json",
        ...(body === undefined ? {} : { "content-type": "application/json" }),
        ...credentials,
        ...headers,
      },
      body: body === undefined || typeof body === "string" ? body : toJson(body),
    });
    const text = await response.text();
    const isJson = response.headers.get("content-type")?.includes("json");
    return {
      status: response.status,
      headers: response.headers,
      body: text === "" ? undefined : isJson ? parseJson(text) : text,
    };
  };
}
