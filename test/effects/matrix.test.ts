// Every setting of a field on every kind of attribute. It takes effect, gets a warning, or is refused with its line.
import { expect, test } from "vitest";
import { fieldSchema } from "../../src/config/config-schema.js";
import { sitesOf } from "../../src/effects/sites.js";
import { leafOf } from "../../src/model/attributes/field-settings.js";
import { replaces } from "../../src/model/resources/gaps.js";
import { isInput } from "../../src/model/tree.js";
import { KINDS, onKind } from "./kinds.js";

const ALL = Object.keys(KINDS).join(" ");
const but = (kinds, left) =>
  kinds
    .split(" ")
    .filter((kind) => !left.split(" ").includes(kind))
    .join(" ");

/** The inputs of the resource that are fields of a body. */
const FIELDS =
  "string required integer boolean object list set objects map objectMap free createOnly neverRead nested element";
const OUTPUTS = "output embedded nestedOutput elementOutput";
const SOURCE = "argument filter result";
const TEXTS = "string required list set map createOnly neverRead nested element";

const has = (trait) => (one) => one.is.has(trait);
const lacks = (trait) => (one) => !one.is.has(trait);
const absent = (one) => one === undefined;
const TUNE = "POST /shops/{shop}/widgets/{id}/tune";

/** A setting, what shows its effect, the kinds where it has that, and those where it is redundant. All others refuse it. */
const MATRIX = [
  [{ name: "other" }, (one) => one.name === "other", ALL],
  [{ description: "Words." }, (one) => one.doc === "Words.", ALL],
  [{ deprecated: "Gone." }, (one) => one.deprecated === "Gone.", ALL],
  [{ renamed_from: "old" }, (one) => one.renamedFrom === "old", ALL],
  [{ type: "number" }, (one) => leafOf(one).type === "Number", but(ALL, "variant")],
  [{ type: "json" }, (one) => one.type === "JSON", `${FIELDS} ${OUTPUTS} result`],
  [
    { type: "dynamic" },
    (one) => one.type === "Dynamic",
    but(`${FIELDS} ${OUTPUTS} result`, "free element elementOutput"),
    "free",
  ],
  [{ exclude: true }, absent, but(ALL, "key parent argument")],
  [{ min_version: "beta" }, absent, but(ALL, "key parent argument")],
  [{ required: true }, has("Required"), `${but(FIELDS, "required")} filter`, "required parent query argument"],
  [{ required: false }, has("Optional"), "required query", but(ALL, "required query parent argument")],
  [{ output: true }, has("Output"), FIELDS, `key ${OUTPUTS} result`],
  [{ output: false }, isInput, "key output embedded nestedOutput", `${FIELDS} variant parent query argument filter`],
  [{ immutable: true }, replaces, `${FIELDS} variant query`, "parent"],
  [{ immutable: false }, (one) => !replaces(one), "createOnly", but(ALL, "createOnly parent query")],
  [{ on_change: "refuse" }, has("NoReplace"), "createOnly parent query"],
  [{ sensitive: true }, has("Sensitive"), ALL],
  [{ sensitive: false }, lacks("Sensitive"), "", ALL],
  [{ url_only: true }, has("URLOnly"), "", "parent query argument filter"],
  [{ url_only: false }, lacks("URLOnly"), "", but(ALL, "parent query")],
  [{ never_read: true }, has("NeverRead"), but(ALL, `neverRead parent query ${SOURCE}`), "neverRead parent query"],
  [{ never_read: false }, lacks("NeverRead"), "neverRead", but(ALL, "neverRead parent query")],
  [{ rewritten: true }, has("Rewritten"), `${but(FIELDS, "neverRead")} variant`],
  [{ create_option: true }, (one) => one.is.has("CreateOption") && !replaces(one), `${but(FIELDS, "element")} query`],
  [
    { cleared_if_omitted: true },
    has("ClearedIfOmitted"),
    "neverRead map objectMap free",
    but(FIELDS, "neverRead map objectMap free createOnly"),
  ],
  [
    { read_as: "elsewhere" },
    (one) => (one.readAs ?? one.wire).join() === "elsewhere",
    `${FIELDS} key parent ${OUTPUTS} result`,
  ],
  [{ read_as: "log.line" }, (one) => `${one.readAs} ${one.pick}` === "log line", "list set", "elementOutput", "result"],
  [{ update_as: "elsewhere" }, (one) => one.updateAs.join() === "elsewhere", `${FIELDS} parent`],
  [
    { update: TUNE },
    (one, { update }) => update.some(({ operation, only }) => operation === TUNE && only.includes(one.name)),
    but(FIELDS, "nested element"),
  ],
  [{ expand: true }, (one) => one.attributes.length === 6, "embedded", "object objects objectMap"],
  [{ volatile: true }, has("Volatile"), "output embedded nestedOutput"],
  [{ changes_with: ["peer"] }, (one) => one.changesWith.join() === "peer", "key output embedded nestedOutput"],
  [{ default: "1" }, (one) => one.default === "1", "string required integer free neverRead nested"],
  [{ default: [] }, (one) => one.default.length === 0, "list set objects free"],
  [{ constant: "1" }, has("Constant"), `${FIELDS} output embedded nestedOutput`],
  [{ send_empty: true }, has("SendEmpty"), but(FIELDS, "required"), "required"],
  [{ send_empty: false }, has("OmitEmpty"), FIELDS],
  [{ nullable: true }, has("Nullable"), but(FIELDS, "required createOnly element")],
  [
    { only_if_configured: true },
    has("OnlyIfConfigured"),
    `${but(FIELDS, "required createOnly")} variant`,
    "required createOnly parent query",
  ],
  [{ collection: "set" }, (one) => one.type === "Set", "list objects", "set"],
  [{ collection: "ordered" }, has("Ordered"), "list set objects"],
  [{ key: "word" }, (one) => one.key === "word", "objects"],
  [{ keyed_by: "label" }, (one) => one.format === "Keyed", "objectMap"],
  [{ flatten: true }, absent, "object embedded"],
  [{ invert: true }, (one) => one.format === "Inverted", "boolean"],
  [
    { time_format: "epoch_seconds" },
    (one) => leafOf(one).format === "EpochSeconds",
    `${TEXTS} integer query output nestedOutput elementOutput filter result`,
  ],
  [
    { compare: "case" },
    (one) => leafOf(one).compare === "IgnoreCase",
    `${TEXTS} key parent query output nestedOutput elementOutput`,
  ],
  [{ enum: ["1"] }, (one) => leafOf(one).enum.join() === "1", `${TEXTS} integer parent query argument filter`],
  [{ strict_enum: true }, has("StrictEnum"), ""],
  [{ pattern: "^a" }, (one) => leafOf(one).pattern === "^a", `${TEXTS} parent query argument filter`],
  ...["min", "max"].map((bound) => [
    { [bound]: 1 },
    (one) => one[bound] === 1,
    `${TEXTS} integer objects objectMap parent query argument filter`,
  ]),
  ...Object.entries({ conflicts: "conflicts", exactly_one_of: "exactlyOneOf", at_least_one_of: "atLeastOneOf" }).map(
    ([setting, relation]) => [
      { [setting]: ["peer"] },
      (one) => one[relation].join() === "peer",
      `${but(FIELDS, "required")} filter`,
    ],
  ),
  [{ required_with: ["peer"] }, (one) => one.requiredWith.join() === "peer", `${FIELDS} parent query argument filter`],
  [
    { write_only: true },
    (one, { attributes }) => attributes.some(({ twinOf }) => twinOf?.endsWith(one.name)),
    "string required integer boolean list set map free createOnly neverRead nested",
  ],
  [{ refers: "shop_widget" }, (one) => one.refers.resource === "shop_widget", `${but(TEXTS, "map")} parent query`],
  [{ block: "list" }, (one) => one.is.has("Block") || one.is.has("ListOfOne"), "object objects embedded"],
  [{ computed: false }, has("NotComputed"), `${but(FIELDS, "required")} variant`, "required query"],
  [
    { encoding: "base64" },
    (one) => leafOf(one).format === "Base64",
    `${TEXTS} output nestedOutput elementOutput result`,
  ],
  [{ encoding: "octal" }, (one) => one.format === "Octal", "integer"],
  [{ additive: true }, has("Additive"), "map"],
  // No list here has calls of its own, and no field is a link's key. test/e2e/lists has both.
  [{ list_update: [TUNE] }, (one) => one.listUpdate !== undefined, ""],
  [{ sent_with: ["name"] }, (one) => one.target !== undefined, ""],
  [{ server_keys: true }, has("ServerKeys"), "map objectMap free"],
];

function outcomeOf(kind, settings, shows) {
  const { text, build } = onKind(kind, settings);
  const [setting] = Object.keys(settings);
  const line = text.split("\n").findLastIndex((one) => one.trimStart().startsWith(`${setting}:`)) + 1;
  const isAbout = (message) => message.startsWith(`tfsmith.yaml:${line}: `);
  try {
    const model = build();
    if (model.notes.some(isAbout)) return "redundant";
    const [path, source] = KINDS[kind].split(":").reverse();
    const owner = source ? model.dataSources.find(({ key }) => key === source) : model.resources[0];
    return shows(sitesOf(owner).get(path)?.[0].attribute, owner) ? "effect" : "accepted, with no effect";
  } catch (error) {
    return isAbout(error.message) && error.exitCode === 2 ? "refused" : error.message;
  }
}

test.each(MATRIX)("%j", (settings, shows, effect, redundant = "", untried = "") => {
  const kinds = but(ALL, untried).split(" ");
  const expected = (kind) =>
    effect.split(" ").includes(kind) ? "effect" : redundant.split(" ").includes(kind) ? "redundant" : "refused";
  expect(kinds.map((kind) => `${kind}: ${outcomeOf(kind, settings, shows)}`)).toEqual(
    kinds.map((kind) => `${kind}: ${expected(kind)}`),
  );
});

test("the matrix has every setting", () => {
  const tried = new Set(MATRIX.flatMap(([settings]) => Object.keys(settings)));
  expect([...tried].sort()).toEqual(Object.keys(fieldSchema.shape).sort());
});
