import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { decodeText } from "../../src/shared/text.js";

const utf16 = (text: string) => Buffer.from(`\ufeff${text}`, "utf16le");
const bytesOf = (text: string) => Buffer.from(text, "latin1");

test("any text reads back from UTF-8 and UTF-16, with the mark taken off", () => {
  fc.assert(
    fc.property(fc.string({ unit: "binary" }), (rest) => {
      const text = `a${rest.replaceAll("\0", "")}`;
      for (const bytes of [Buffer.from(text), Buffer.from(`\ufeff${text}`), utf16(text), utf16(text).swap16()]) {
        expect(decodeText(bytes, "file")).toBe(text);
      }
    }),
  );
});

test.each(["é", "Ã©", "ï»¿", "â€\u009d", "\ufffd", '<meta charset="latin1"> é', "+AGE-", "\u001b$B"])(
  "valid UTF-8 that looks like something else stays as it is: %j",
  (text) => expect(decodeText(Buffer.from(text), "file")).toBe(text),
);

test.each([
  ["\x80", "€"],
  ["a: \x93b\x94 \x96 it\x92s", "a: “b” – it’s"],
  ["caf\xe9", "café"],
  [`${"a".repeat(500_000)}\x80`, `${"a".repeat(500_000)}€`],
])("Windows-1252 reads, however little of the file shows it (%#)", (bytes, text) => {
  expect(decodeText(bytesOf(bytes), "file")).toBe(text);
});

test.each([
  ["UTF-16 with half a character", utf16("a: b").subarray(0, -1), "damaged or cut off"],
  ["UTF-16 with half a pair", utf16("a: \ud83d b"), "damaged or cut off"],
  ["UTF-16 with no mark", Buffer.from("a: b", "utf16le"), "UTF-16 with no byte order mark"],
  ["UTF-32", bytesOf("\xff\xfe\0\0a\0\0\0"), "UTF-32"],
  ["gzip", gzipSync("a: b"), "compressed"],
  ["UTF-8 with a mark and a stray byte", bytesOf("\xef\xbb\xbfa: caf\xe9"), "mixes encodings"],
  ["Shift JIS", bytesOf("a: \x93\xfa\x96\x7b\x81\x42"), "none of UTF-8, UTF-16 and Windows-1252"],
])("refuses %s", (_, bytes, cause) => {
  const nodes = globalThis.TextDecoder;
  expect(() => decodeText(bytes, "file")).toThrow(new RegExp(`^file .*${cause}`));
  expect(globalThis.TextDecoder).toBe(nodes);
});
