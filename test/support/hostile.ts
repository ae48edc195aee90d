import fc from "fast-check";
import { crud, documentOf, integer, list, object, string } from "../discover/api.js";

/** Stands in every hostile text, so that a test can find where the text has gone. */
export const CANARY = "zq7canary";

const PIECES = [
  ...['"', "'", "`", "```", "\\", "$", "{", "}", "%{", "<%", "%>", "<%- process.exit(9) %>", "*/", "/*", "//", "#"],
  ...[`$\{${CANARY}}`, `%{ if ${CANARY} }`, `$\{{ secrets.${CANARY} }}`, `$(touch ${CANARY})`, "{prefix}", "$&"],
  ...["\n", "\r\n", "\n---\n", "\nEOT\n", "\t", "\0", "\x1b[2J", "\u202e", "\u2028", "\ufeff", "\ud800", ": ", "- "],
  ...["../", "..\\", "/etc/", "C:\\", "__proto__", "constructor", "toString", "con", "_test", "_linux"],
  ...[`<script>${CANARY}</script>`, `<img src=x onerror=${CANARY}>`, `[a](javascript:${CANARY})`, "名前", "اسم", "😀"],
  ...[`"); panic("${CANARY}`, `\n//go:generate ${CANARY}\n`],
];

const text = fc
  .array(fc.constantFrom(...PIECES, "a", " "), { minLength: 1, maxLength: 4 })
  .map((pieces) => pieces.join(""));

/** Specs with such text wherever a spec's author can put any. */
export const hostileSpecs = fc.array(text, { minLength: 24, maxLength: 24 }).map((texts) => {
  let at = 0;
  const next = () => texts[at++ % texts.length];
  const segment = () => next().replace(/[{}/?#]/g, "");
  const field = () => ({ ...string, description: next(), example: next(), default: next() });
  const fields = Object.fromEntries([
    ["name", field()],
    [next(), field()],
    [next(), { ...string, enum: [next(), next()], deprecated: true }],
    [next(), object(Object.fromEntries([[next(), field()]]))],
    [next(), list({ ...string, pattern: next() })],
  ]);
  const [shown, sent] = [
    object({ ...fields, id: integer }),
    { ...object(fields, ...Object.keys(fields).slice(0, 3)), description: next(), title: next() },
  ];
  const operations = {
    ...crud("/widgets", "id", shown, sent),
    ...crud(`/widgets/{w${segment()}}/${segment()}parts`, `p${segment()}`, shown, sent),
  };
  const described = Object.entries(operations).map(([id, one]) => [
    id.replace(/(?<= .*) /g, "%20"),
    { ...one, summary: next(), description: next(), tags: [next()] },
  ]);
  return documentOf(Object.fromEntries(described), {
    info: { title: next(), version: next(), description: next() },
    servers: [
      {
        url: "http://127.0.0.1:9/{stage}",
        description: next(),
        variables: { stage: { default: "v1", description: next() } },
      },
    ],
    security: [{ key: [] }],
    components: { securitySchemes: { key: { type: "apiKey", in: "query", name: next(), description: next() } } },
  });
});
