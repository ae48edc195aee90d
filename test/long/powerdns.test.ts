import { onTestFinished, test } from "vitest";
import { startPowerDns } from "../servers/powerdns.js";
import { proveWholeServer } from "./whole-server.js";

const SERVER = "/servers/localhost";
const LISTS = [
  "zones",
  "zones/theirs.test.",
  "zones/theirs.test./metadata",
  "tsigkeys",
  "tsigkeys/theirs.",
  "autoprimaries",
];

test("a whole PowerDNS", async () => {
  const { spec, url, api, apiKey, stop } = await startPowerDns();
  onTestFinished(stop);
  await api("POST", `${SERVER}/zones`, { name: "theirs.test.", kind: "Native" });
  await api("POST", `${SERVER}/tsigkeys`, { name: "theirs", algorithm: "hmac-sha256" });
  await proveWholeServer({
    name: "pdns",
    spec,
    url,
    env: { PDNS_API_KEY: apiKey },
    contents: () => Promise.all(LISTS.map(async (path) => (await api("GET", `${SERVER}/${path}`)).body)),
  });
});
