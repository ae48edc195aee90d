import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";

const PAGES = ["README.md", "CHANGELOG.md", ...readdirSync("docs").map((name) => join("docs", name))];

const tokensOf = (page: string) => new MarkdownIt().parse(readFileSync(page, "utf8"), {});

/** As GitHub makes them from the headings. */
function anchorsOf(page: string): string[] {
  const headings = tokensOf(page).filter((_, at, all) => all[at - 1]?.type === "heading_open");
  return headings.map(({ content }) =>
    content
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}

test.each(PAGES)("each link in %s leads to a file, and to a heading in it", (page) => {
  const links = tokensOf(page).flatMap(({ children }) => (children ?? []).flatMap((one) => one.attrGet("href") ?? []));
  const isBroken = (link: string) => {
    const [path, anchor] = link.split("#");
    const file = path ? join(dirname(page), path) : page;
    return !existsSync(file) || (anchor !== undefined && !anchorsOf(file).includes(anchor));
  };
  expect(links.filter((link) => !URL.canParse(link) && isBroken(link))).toEqual([]);
});
