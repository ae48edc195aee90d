import { expect, onTestFinished, test } from "vitest";
import { freePort } from "../../support/loopback.js";
import { codeBlocks } from "../../support/markdown.js";
import { scratchFolder } from "../../support/scratch.js";
import { Reader } from "./reader.js";

test("a reader who follows every block of the getting-started page sees what it shows", async () => {
  const reader = new Reader({ dir: scratchFolder("getting-started"), port: await freePort() });
  onTestFinished(() => reader.stop());
  await reader.follow(codeBlocks("getting-started.md"));
  // The page shows this one being refused, before it succeeds.
  expect(reader.failed).toEqual(["tfsmith generate --spec ../openapi.yaml"]);
});

test.each([
  ["json", "{}", /no test runs a block of the language "json"/],
  ["hcl", "locals {}", /does not say which file it goes in/],
  ["text", "Apply complete!", /is not in the output/],
  ["sh", "false", /false failed/],
])("a block of %s that is not run, or is not true, fails the test", async (language, text, error) => {
  const block = { where: "page.md:1", language, text, heading: "", lead: "" };
  await expect(new Reader({ dir: scratchFolder() }).follow([block])).rejects.toThrow(error);
});
