import { expect, test } from "vitest";
import { parse } from "yaml";
import { questionsAsYaml } from "../../src/report/questions.js";
import { hang, printable } from "../../src/report/text.js";

test.each([
  ["a\u001b[2Jb", "a[2Jb"],
  ["a\u009b31m\u0007\r\u202eb", "a31mb"],
  ["é\tü\n日本", "é\tü\n日本"],
])("%j is printed as %j", (text, shown) => expect(printable(text)).toBe(shown));

test.each([
  ["one two three four five six seven", ["> one two three four", "  five six seven"]],
  ["/things/{thing}/parts/{part}", ["> /things/{thing}", "  /parts/{part}"]],
  ["x".repeat(25), [`> ${"x".repeat(20)}`, "  xxxxx"]],
  ["日".repeat(12), [`> ${"日".repeat(10)}`, "  日日"]],
])("%s is wrapped", (text, lines) => expect(hang("> ", text, 22)).toEqual(lines));

test("printed questions are the YAML of their recommended answers, whatever their text holds", () => {
  const choice = (value) => ({
    value: String(value),
    effect: "a\nb: c",
    settings: ["a: b", "true"].map((field) => ({ path: ["fields", field, "sensitive"], value })),
  });
  const question = { id: "secret:x", text: "x\ny: z", evidence: ["p\nq: r"], resources: ["r"], recommended: "true" };
  const asked = { ...question, kind: "secret", choices: [choice(false), choice(true)] };
  const yaml = questionsAsYaml([asked, asked]);
  expect(parse(yaml)).toEqual({ fields: { "a: b": { sensitive: true }, true: { sensitive: true } } });
  expect(yaml).toMatch(/^# +sensitive: false$/m);
});
