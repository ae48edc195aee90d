import jsonPatch from "fast-json-patch";
import { clone, type Fields, getAt, isObject, type Json, parseJson, setAt } from "../json.js";
import { type ObjectRow, Refusal, type Request } from "./table.js";

const FORM = "application/x-www-form-urlencoded";

export function decodeBody(text: string, contentType = ""): Json {
  if (text === "") return undefined;
  if (contentType.startsWith(FORM)) return decodeForm(text);
  if (!contentType.includes("json")) return undefined;
  try {
    return parseJson(text);
  } catch {
    throw new Refusal(400, "the body is not JSON");
  }
}

/** Reads `a[b]=1`, `a[0]=1`, `a[]=1` and repeated names. Every value is a string. */
function decodeForm(text: string): Fields {
  const form: Fields = {};
  for (const [name, value] of new URLSearchParams(text)) {
    const steps = name.replaceAll("]", "").split("[");
    let holder: Json = form;
    steps.forEach((step, i) => {
      const key = step === "" ? holder.length : step;
      const known = Object.hasOwn(holder, key);
      const next = steps[i + 1];
      if (next === undefined) holder[key] = known ? [holder[key], value].flat() : value;
      else if (!known) holder[key] = /^\d*$/.test(next) ? [] : {};
      holder = holder[key];
    });
  }
  return form;
}

/** The object that a request carries, out of its envelope. */
export function sentFields(row: ObjectRow, request: Request, place = row.envelope?.request): Fields {
  if (request.text === "") return {};
  expectType(request, row.encoding === "form" ? FORM : "json");
  const fields = place ? getAt(request.body, place) : request.body;
  if (!isObject(fields)) throw new Refusal(400, `expected an object${place ? ` at ${place}` : ""}`);
  return clone(fields);
}

/** What an update makes of the stored fields. */
export function applyUpdate(row: ObjectRow, stored: Fields, request: Request): Fields {
  const style = row.updateStyle ?? (request.method === "PUT" ? "overwrite" : "merge");
  if (style === "json-patch") return applyJsonPatch(clone(stored), request);
  const sent = sentFields(row, request, row.envelope?.update);
  if (style === "overwrite") return sent;
  if (style === "merge") return { ...clone(stored), ...sent };
  if (style === "merge-patch") {
    expectType(request, "application/merge-patch+json");
    return mergePatch(clone(stored), sent);
  }
  const mask: string | undefined = request.query[style.mask] ?? getAt(request.body, style.mask);
  if (!mask) throw new Refusal(400, `${style.mask} is required`);
  return mask.split(",").reduce((fields, path) => setAt(fields, path, getAt(sent, path)), clone(stored));
}

/** RFC 7386. */
function mergePatch(target: Json, patch: Json): Json {
  if (!isObject(patch)) return patch;
  const merged = isObject(target) ? target : {};
  for (const [name, value] of Object.entries(patch)) {
    if (value === null) delete merged[name];
    else merged[name] = mergePatch(merged[name], value);
  }
  return merged;
}

function applyJsonPatch(fields: Fields, request: Request): Fields {
  expectType(request, "application/json-patch+json");
  try {
    return jsonPatch.applyPatch(fields, clone(request.body), true).newDocument;
  } catch (error) {
    throw new Refusal(422, String(error));
  }
}

function expectType(request: Request, type: string): void {
  if (!request.headers["content-type"]?.includes(type)) throw new Refusal(415, `the content type must be ${type}`);
}
