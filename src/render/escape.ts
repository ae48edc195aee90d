import { collapsed } from "../model/spelling.js";
import { memoize } from "../shared/memoize.js";

/** One escaper for each language. Text from a spec reaches a generated file through these alone. */

const GO_ESCAPES: Record<string, string> = { '"': '\\"', "\\": "\\\\", "\n": "\\n", "\t": "\\t", "\r": "\\r" };
/** Control and format characters, among them the byte order mark and those that reorder text, and lone surrogates. */
const UNSEEN = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu;

function unicodeEscape(character: string): string {
  const code = /\p{Cs}/u.test(character) ? 0xfffd : (character.codePointAt(0) ?? 0);
  return code > 0xffff ? `\\U${code.toString(16).padStart(8, "0")}` : `\\u${code.toString(16).padStart(4, "0")}`;
}

/** A double-quoted string, with the escapes that Go, HCL and YAML have in common. */
function quoted(text: string): string {
  if (/^[ !#-[\]-~]*$/.test(text)) return `"${text}"`;
  return `"${text.replace(/["\\\n\t\r]/g, (found) => GO_ESCAPES[found] ?? found).replace(UNSEEN, unicodeEscape)}"`;
}

/** A Go string literal: raw where that spares escapes. */
export const goString = memoize((text) => {
  const raw = /["\\]/.test(text) && !text.includes("`") && text.search(UNSEEN) < 0;
  return raw ? `\`${text}\`` : quoted(text);
});

/** A Go expression for text of several lines, which keeps them as lines. */
export function goText(text: string): string {
  return `\`${text.replaceAll("`", '` + "`" + `')}\``;
}

export function hclString(text: string): string {
  return quoted(text).replace(/([$%])\{/g, "$1$1{");
}

export function yamlString(text: string): string {
  return quoted(text.replace(/[\ufffe\uffff]/g, "\ufffd"));
}

/** A YAML string in a workflow, where GitHub would evaluate an expression. It suits a URL, in which %7B is a brace. */
export function workflowString(text: string): string {
  return yamlString(text.replaceAll("${{", "$%7B%7B"));
}

export function shellWord(text: string): string {
  return /^[\w./-]+$/.test(text) ? text : `'${oneLine(text).replaceAll("'", "'\\''")}'`;
}

function oneLine(text: string): string {
  const line = collapsed(text);
  return /^[ -~]*$/.test(line) ? line : line.replace(UNSEEN, "").trim();
}

/**
 * Text for one line of Markdown. Descriptions are Markdown already, so code spans, emphasis and
 * web links stay; HTML, images, other links and anything that would start a block become plain text.
 */
export const markdown = memoize((text) => {
  return oneLine(text)
    .replace(/(?<![`\\])`[^`]+`(?!`)|[\\`<]|!(?=\[)|\](?=\((?!https?:\/\/)|:)/g, (found) =>
      found.length > 1 ? found : `\\${found}`,
    )
    .replace(/^(?=[#>|=+~-]|\* |[*_]{3})/, "\\")
    .replace(/^(\d+)(?=[.)] )/, "$1\\");
});

function longestFence(text: string): number {
  return text.match(/`+/g)?.reduce((longest, run) => Math.max(longest, run.length), 0) ?? 0;
}

export function markdownCode(text: string): string {
  const line = oneLine(text) || '""';
  const longest = longestFence(line);
  const fence = "`".repeat(longest + 1);
  return longest > 0 ? `${fence} ${line} ${fence}` : `${fence}${line}${fence}`;
}

/** A fenced block of lines, which nothing in them can end. */
export function markdownBlock(language: string, lines: string): string {
  const fence = "`".repeat(Math.max(2, longestFence(lines)) + 1);
  return `${fence}${language}\n${lines}${fence}`;
}

export function markdownLink(title: string, url: string): string {
  if (!/^https?:\/\//.test(url)) return `${markdown(title)}: ${markdownCode(url)}`;
  const target = oneLine(url).replace(/[ ()<>\\]/g, (found) => `%${found.charCodeAt(0).toString(16).toUpperCase()}`);
  return `[${oneLine(title).replace(/[\\`<[\]]/g, "\\$&")}](${target})`;
}
