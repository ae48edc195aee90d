// A file is an object that says where its bytes are. `templates/go/internal/runtime/upload` reads it.
import { multipartOf, takesOneFile } from "../../discover/bodies/media.js";
import type { Step } from "../../discover/findings.js";
import { infer, settingsOf } from "../decisions.js";
import { summarise } from "../prose.js";
import type { Attribute, Call, Trait } from "../provider-model.js";
import { wordsIn } from "../rules/evidence.js";
import { fileField } from "../rules/files.js";
import { clearedIfOmitted } from "../rules/omission.js";
import { secretField } from "../rules/secrets.js";
import type { Field } from "../schemas/fields.js";
import { kindOf, type Side } from "../schemas/shape.js";
import { samePlace } from "../spelling.js";
import { isFile } from "../tree.js";
import { applyFieldSettings } from "./field-settings.js";
import { inputTraits } from "./roles.js";
import { childId, newAttribute, ROOT, type Walk } from "./walk.js";

const FIELDS = {
  source: "The path of a local file. Its content is not stored, and a change to it shows in the next plan.",
  content: "The file's content, as UTF-8 text.",
  content_base64: "The file's content, in base64.",
  filename: "The name under which it is uploaded. The default is the last part of `source`.",
  content_type: "Its media type. The default is the one that the API takes, or that its name suggests.",
  sha256: "The SHA-256 of its content, in hex. It is worked out unless it is set, and other content is then refused.",
};

/** The steps that may carry a resource's files. */
export interface Writes {
  create: Step;
  update: Step | undefined;
}

/** Makes attributes of the root fields that are files, and gives back the other fields. */
export function divideFiles(walk: Walk, fields: Field[], writes: Writes): { files: Attribute[]; rest: Field[] } {
  const files: Attribute[] = [];
  const rest = fields.flatMap((field): Field | Field[] => {
    const file = fileAttribute(walk, field, writes);
    if (!file) return field;
    files.push(file);
    // Under the name of the upload, a read often shows where to download it.
    const isAddress = /^ur[il]/.test(field.read?.schema.format ?? "");
    return isAddress ? { name: `${field.name}_url`, read: field.read } : [];
  });
  return { files, rest };
}

function carries(step: Step | undefined, side: Side | undefined): boolean {
  if (!step || !side || step.request?.content.encoding === "json-patch") return false;
  return side.place.length === 0 ? takesOneFile(step.operation) : multipartOf(step.operation) !== undefined;
}

function fileAttribute(walk: Walk, found: Field, writes: Writes): Attribute | undefined {
  const { name } = found;
  const create = carries(writes.create, found.create) ? found.create : undefined;
  const update = carries(writes.update, found.update) ? found.update : undefined;
  const written = create ?? update;
  if (!written || (found.create?.required && !create)) return undefined;
  const { schema, place } = written;
  const scope = { ...ROOT, path: [name], id: childId(ROOT, name) };
  const inferred = (create && fileField(writes.create, create)) ?? (update && fileField(writes.update as Step, update));
  const settings = settingsOf(walk, scope.id, scope.path, [schema]);
  if (settings.exclude || (infer(walk, scope.id, "type", inferred) ?? settings.type) !== "file") return undefined;

  const traits = inputTraits(walk, scope, { name, create, update }, written);
  const is = traits.filter((trait) => trait !== "SendEmpty" && trait !== "Nullable");
  const attribute = newAttribute(walk, scope.id, scope.path, place, place.length === 0 ? [...is, "Whole"] : is);
  if (update && !samePlace(update.place, place)) attribute.updateAs = update.place;
  attribute.doc = summarise(schema.description, walk.limits.docLength) ?? "The file to upload.";
  if (infer(walk, scope.id, "sensitive", secretField({ name, schema, owner: walk.configured.key, isInput: true })))
    attribute.is.add("Sensitive");
  if (
    infer(
      walk,
      scope.id,
      "cleared_if_omitted",
      place.length > 0 ? clearedIfOmitted(walk, attribute, { name, create, update }) : undefined,
    )
  )
    attribute.is.add("ClearedIfOmitted");
  const { description, deprecated, renamed_from, sensitive, required, immutable } = settings;
  const { conflicts, exactly_one_of, at_least_one_of, required_with, cleared_if_omitted } = settings;
  applyFieldSettings(walk, attribute, {
    ...{ name: settings.name, description, deprecated, renamed_from, sensitive, required, immutable },
    ...{ conflicts, exactly_one_of, at_least_one_of, required_with, cleared_if_omitted },
  });

  const file = kindOf(schema) === "list" ? newAttribute(walk, scope.id, scope.path, [], []) : attribute;
  if (file !== attribute) Object.assign(attribute, { type: "List", elem: file }).is.add("Ordered");
  Object.assign(file, { type: "Object", format: "File", attributes: fieldsOfFile(walk, attribute) });
  return attribute;
}

function fieldsOfFile(walk: Walk, { id, path, is }: Attribute): Attribute[] {
  // A body that is one file has no place for a name.
  const names = Object.entries(FIELDS).filter(([name]) => name !== "filename" || !is.has("Whole"));
  return names.map(([name, doc]) => {
    const isDerived = name === "filename" || name === "sha256";
    const traits: Trait[] = ["Optional", "NeverRead", "Managing", ...(isDerived ? (["Mirrored"] as const) : [])];
    const field = newAttribute(walk, `${id}/${name}`, [...path, name], [name], traits);
    field.doc = doc;
    if (name === "source") field.exactlyOneOf = ["content", "content_base64"];
    if (name === "sha256") field.pattern = "^[0-9a-f]{64}$";
    return field;
  });
}

const ABOUT_CONTENT =
  /(^|_)(size|length|bytes|hash|md5|sha_?\d*|crc\w*|checksum|digest|mime_?(type)?|(content|media)_type|file_?name|width|height)$/;

/** An upload in place moves the outputs that describe the file. */
export function linkFiles(walk: Walk, roots: readonly Attribute[], keys: readonly Attribute[]): void {
  const files = roots.filter((one) => isFile(one) && !one.is.has("CreateOnly") && !one.is.has("Immutable"));
  if (files.length === 0) return;
  for (const output of roots) {
    const { is, id, schemas } = output;
    if (!is.has("Output") || is.has("NeverRead") || is.has("Volatile") || keys.includes(output)) continue;
    const named = files.filter((file) => wordsIn(output).startsWith(`${wordsIn(file)}_`));
    if (output.changesWith || (named.length === 0 && !ABOUT_CONTENT.test(wordsIn(output)))) continue;
    const sources = named.length > 0 ? named : files;
    output.changesWith = sources.map(({ name }) => name);
    infer(walk, id, "changes_with", {
      rule: "describes-file",
      value: sources.map(({ path }) => path.join(".")),
      confidence: "guess",
      evidence: "its name suggests a fact about the file that is uploaded",
      pointer: schemas.read?.pointer,
    });
  }
}

/** The stated media types of the parts, for a call that is multipart or becomes so when it carries a file. */
export function partsOf({ operation }: Step, call: Call, roots: readonly Attribute[]): Call["parts"] {
  const parts = multipartOf(operation)?.parts;
  return parts?.size && (call.body === "Multipart" || roots.some(isFile)) ? Object.fromEntries(parts) : undefined;
}
