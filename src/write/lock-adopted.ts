// The part of format 2 that `adopt` writes.
import { z } from "zod";
import type { Adopted, LeftPart, PairEvidence } from "../compare/adopted.js";
import { list, object, oneLine, optional, plain, text, unlessEmpty } from "./lock-codec.js";

const part = object<LeftPart>({
  of: [
    "of",
    plain(z.enum(["provider", "resource", "data source", "ephemeral resource", "action", "list resource", "function"])),
  ],
  name: ["name", text],
  attribute: ["attribute", optional(text)],
});

const pair = object<PairEvidence>({
  key: ["key", text],
  attribute: ["attribute", optional(text)],
  name: ["name", text],
  evidence: ["evidence", text],
});

export const adopted = object<Adopted>({
  from: ["from", text],
  dataSources: ["data_sources", unlessEmpty(list(text))],
  left: ["left", unlessEmpty(list(oneLine(part)))],
  pairs: ["pairs", unlessEmpty(list(oneLine(pair)))],
});
