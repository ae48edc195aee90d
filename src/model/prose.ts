// A spec describes things in Markdown and HTML, over many lines. A schema and a list of attributes have room for one.
import MarkdownIt from "markdown-it";
import { memoize } from "../shared/memoize.js";
import { collapsed } from "./spelling.js";

/** Most descriptions have none of this, and need no parser. */
const MARKUP = /[<\n]|&#?\w+;|\]\(|\\_|^\s*(#|[-*+>] )/;
const TAG = /^<(\/?)([a-z][a-z0-9]*)[\s/>]/i;
const BLOCK = /^(p|br|hr|div|h[1-6]|blockquote|pre|details|summary|section|dl|dt|dd|table|thead|tbody|caption)$/;
const CODE = /^(code|tt|kbd|samp)$/;
const OTHER = /^(a|b|i|u|em|strong|span|small|sub|sup|font|abbr|var|img|ul|ol|li|tr|td|th)$/;
const NEVER_CLOSED = /^(p|br|hr|li|img)$/;
/** Stand before each item of a list and after the list, until the text is cut. */
const [ITEM, LIST_END] = ["\uE000", "\uE001"];
/** A list may take a description this many times past its limit, so as to be whole. */
const STRETCH = 3;

let parser: InstanceType<typeof MarkdownIt> | undefined;

/** Emphasis and backslashes stay as they are written, since a pattern or a path is full of both. */
function tokensOf(text: string) {
  parser ??= new MarkdownIt({ html: true }).disable([
    ...["html_block", "code", "lheading", "autolink"],
    ...["emphasis", "strikethrough", "escape"],
  ]);
  return parser.parse(text, {}).flatMap((token) => token.children ?? token);
}

/** A description on one line of Markdown. One that is longer than `limit` ends with a sentence, or with a list. */
export function summarise(text: string | undefined, limit: number): string | undefined {
  if (!text) return undefined;
  const head = withLines(text.slice(0, limit * STRETCH * 2));
  const line = MARKUP.test(head) ? flattened(head) : collapsed(head);
  return cut(line, limit).replace(/[\uE000\uE001]/g, "") || undefined;
}

/** Some tools put a list on one line, bullets and all. */
const withLines = (text: string): string => (text.includes(": * ") ? text.replace(/(?<=[.:]) \* /g, "\n* ") : text);

function cut(line: string, limit: number): string {
  if (line.length <= limit) return line;
  const head = line.slice(0, limit);
  if (head.lastIndexOf(ITEM) > head.lastIndexOf(LIST_END)) {
    const end = line.indexOf(LIST_END, limit);
    if (end >= 0 && end <= limit * STRETCH) return line.slice(0, end);
    const last = head.lastIndexOf(ITEM);
    if (last > limit / 4) return `${head.slice(0, last)}…`;
  }
  const ends = [...head.matchAll(/(?<!\b(?:e\.g|i\.e|vs|etc|\d{1,2}))[.!?](?=\uE001? )/g)];
  const end = ends.findLast(({ index }) => isClosed(head.slice(0, index)))?.index ?? 0;
  return end > limit / 4 ? head.slice(0, end + 1) : `${head.replace(/\s+\S*$/, "")}…`;
}

/** Whether the text ends outside of code and of a link's title. */
const isClosed = (text: string): boolean => text.split("`").length % 2 === 1 && !/\[[^\]]*$/.test(text);

const flattened = memoize((source) => {
  const text = source.replace(/[\uE000\uE001]/g, "");
  const lowerCase = text.toLowerCase();
  const line = startLine();
  const tokens = tokensOf(text);
  const last = tokens.at(-1)?.tag === "p" ? tokens.at(-1) : undefined;
  for (const token of tokens) {
    const { type, content, tag, nesting } = token;
    if (type === "html_inline") {
      const [, closes, written = ""] = TAG.exec(content) ?? [];
      const name = written.toLowerCase();
      const isKnown = BLOCK.test(name) || CODE.test(name) || OTHER.test(name);
      // What only looks like a tag is a placeholder, as in projects/<id>.
      if (isKnown && (NEVER_CLOSED.test(name) || lowerCase.includes(`</${name}`))) {
        line.mark(name, !closes, /\bhref=["']?([^"'\s>]+)/i.exec(content)?.[1]);
      } else if (!content.startsWith("<!--")) line.write(content);
    } else if (type === "code_inline" || type === "fence") line.write(asCode(content), type === "fence");
    else if (type === "softbreak" || type === "hardbreak") line.write(" ");
    else if (nesting === 0) line.write(content.replaceAll("\\_", "_"));
    // The paragraph that is all of an item is hidden. The last one needs nothing to part it from a next.
    else if (!token.hidden && token !== last)
      line.mark(tag, nesting > 0, token.attrGet("href") ?? token.attrGet("start") ?? undefined);
  }
  return line.text();
});

function asCode(content: string): string {
  const code = collapsed(content).replaceAll("`", "");
  return code && `\`${code}\``;
}

/** Takes text and tags in their order, and puts punctuation where there was layout. */
function startLine() {
  let text = "";
  /** The next number of each open list, or null for one with bullets. */
  const lists: (number | null)[] = [];
  let span: { tag: string; from: number; href?: string } | undefined;
  let [cells, inHeader] = [0, false];
  const stop = (mark: string) => {
    text = text.trimEnd();
    if (mark === ".") text = text.replace(/;$/, "");
    if (text && !/([.!?:;,…][*_"”)]*\uE001?|\uE000(\(\d+\))?)$/.test(text.slice(-12))) text += mark;
    if (!text.endsWith(ITEM)) text += " ";
  };
  const startItem = () => {
    const number = lists.at(-1) ?? null;
    stop(";");
    if (lists.length < 2) text += ITEM;
    if (number === null) return;
    text += `(${number}) `;
    lists[lists.length - 1] = number + 1;
  };
  const closeSpan = (name: string) => {
    if (span?.tag !== name) return;
    const inner = text.slice(span.from).trim();
    // Any other link leads somewhere on the vendor's site, of which we do not know the address.
    const isLink = inner && /^https?:\/\//.test(span.href ?? "");
    text = text.slice(0, span.from) + (name !== "a" ? asCode(inner) : isLink ? `[${inner}](${span.href})` : inner);
    span = undefined;
  };

  return {
    write(more: string, isBlock = false): void {
      if (!inHeader) text += isBlock ? ` ${more}` : more;
      if (isBlock) stop(".");
    },
    mark(name: string, opens: boolean, detail?: string | number): void {
      if (name === "a" || CODE.test(name)) {
        if (opens) span ??= { tag: name, from: text.length, href: detail?.toString() };
        else closeSpan(name);
      } else if (/^(ul|ol|table)$/.test(name)) {
        stop(opens ? ":" : ".");
        if (opens) lists.push(name === "ol" ? Number(detail) || 1 : null);
        else if (lists.pop() !== undefined && lists.length === 0) text = `${text.trimEnd()}${LIST_END} `;
      } else if (name === "th") inHeader = opens;
      else if (name === "li" && opens) startItem();
      else if (name === "tr") cells = 0;
      else if (name === "td" && opens) {
        if (cells++ === 0) startItem();
        else stop(cells === 2 ? ":" : ",");
      } else if (/^h\d$/.test(name)) stop(opens ? "." : ":");
      else if (name === "br" || name === "pre") text += " ";
      else if (BLOCK.test(name) && (!opens || lists.length === 0)) stop(".");
    },
    text: () => collapsed(text),
  };
}
