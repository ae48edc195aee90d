import { readFileSync } from "node:fs";
import { join } from "node:path";
import MarkdownIt from "markdown-it";

export interface CodeBlock {
  /** Such as "recipes.md:40". */
  where: string;
  /** Empty for an indented block. */
  language: string;
  text: string;
  /** The nearest heading of any level. */
  heading: string;
  /** The source of the paragraph just before it. */
  lead: string;
}

/** Every code block of a page in docs/, in order. */
export function codeBlocks(page: string): CodeBlock[] {
  const tokens = new MarkdownIt().parse(readFileSync(join(import.meta.dirname, "../../docs", page), "utf8"), {});
  const blocks: CodeBlock[] = [];
  let heading = "";
  for (const [at, { type, info, content, map }] of tokens.entries()) {
    if (type === "heading_open") heading = tokens[at + 1].content;
    if (type !== "fence" && type !== "code_block") continue;
    const lead = tokens[at - 1]?.type === "paragraph_close" ? tokens[at - 2].content : "";
    blocks.push({ where: `${page}:${map[0] + 1}`, language: info, text: content, heading, lead });
  }
  return blocks;
}
