import fc from "fast-check";
import { expect, test } from "vitest";
import { summarise } from "../../src/model/prose.js";

test.each([
  ["Plain  text", "Plain text"],
  ["First line\ngoes on\n\nSecond", "First line goes on. Second"],
  ["Do this:\n1. Stop it\n2. Start it.\n\nThen wait.", "Do this: (1) Stop it; (2) Start it. Then wait."],
  ["Modes\n\n* `a` - fast\n* `b` - safe", "Modes. `a` - fast; `b` - safe."],
  ["<p>Steps:</p><ol><li><p>One</p></li><li>Two</li></ol>", "Steps: (1) One. (2) Two."],
  ["Use <code>a &lt; b</code>,<br/>or <b>not</b> &amp; go.", "Use `a < b`, or not & go."],
  ['See <a href="https://example.com/x">the <code>x</code> guide</a>.', "See [the x guide](https://example.com/x)."],
  ["See [the guide](/docs/guide) or ![a chart](https://example.com/c.png).", "See the guide or a chart."],
  ["Sizes:\n\n| Name | RAM |\n| --- | --- |\n| s | 1 GB |\n| m | 2 GB |", "Sizes: s: 1 GB; m: 2 GB."],
  ["One of: * `a`: 2 * 3. * `b`: none.", "One of: `a`: 2 * 3. `b`: none."],
  ["## Limits\nTen a day.", "Limits: Ten a day."],
  ['For example:\n```json\n{\n  "a": 1\n}\n```\nNo more.', 'For example: `{ "a": 1 }`. No more.'],
  [
    "As projects/<id>/tables/<table>,\nor a/*/b/* or ^\\d\\.$",
    "As projects/<id>/tables/<table>, or a/*/b/* or ^\\d\\.$",
  ],
])("%j reads as one line", (text, line) => expect(summarise(text, 200)).toBe(line));

test("a long description ends with a sentence, and not with a number or an abbreviation", () => {
  expect(summarise("The size of the disk. It is big, e.g. ten or more than that.", 45)).toBe("The size of the disk.");
});

test("a list is kept whole past the limit, or else says that it goes on", () => {
  const steps = (count) => `Steps:\n${"1. Turn the handle.\n".repeat(count)}\nAnd then a good deal more.`;
  expect(summarise(steps(3), 40)).toBe("Steps: (1) Turn the handle. (2) Turn the handle. (3) Turn the handle.");
  expect(summarise(steps(9), 40)).toBe("Steps: (1) Turn the handle. …");
});

test("any markup gives one line of a bounded length", () => {
  const piece = fc.constantFrom(
    ..."<ul>,</ul>,<li>,<a href=x>,</a>,<th>,</th>,\n,\n\n,> ,1. ,- ,`,[,](,word ,\uE000".split(","),
  );
  const isLine = (pieces) => /^[^\n\uE000\uE001]{0,151}$/.test(summarise(pieces.join(""), 50) ?? "");
  fc.assert(fc.property(fc.array(piece, { maxLength: 200, size: "max" }), isLine), { seed: 1 });
});
