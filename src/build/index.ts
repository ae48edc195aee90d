import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { addressesOf, packageOf } from "../model/provider/address.js";
import type { ProviderModel } from "../model/provider-model.js";
import { EXE } from "../tools/path.js";
import { goBuild } from "./go.js";

export interface Build {
  binary: string;
  /** A CLI configuration that makes Terraform and OpenTofu use the binary, for `TF_CLI_CONFIG_FILE`. */
  cliConfig: string;
  /** Whether the project was built here for the first time. */
  isFirst: boolean;
}

const CLI_CONFIG = "dev.tfrc";

export const isUnbuilt = (dir: string): boolean => !existsSync(join(dir, CLI_CONFIG));

/** Builds the provider in its project's folder, which must be an absolute path. */
export async function buildProvider(
  dir: string,
  model: Pick<ProviderModel, "name" | "namespace" | "publish" | "isBeta">,
): Promise<Build> {
  const binary = join(dir, `terraform-provider-${packageOf(model)}${EXE}`);
  await goBuild(dir, binary);

  const cliConfig = join(dir, CLI_CONFIG);
  const text = devOverrides(dir, addressesOf(model));
  const isFirst = isUnbuilt(dir);
  const current = isFirst ? undefined : readFileSync(cliConfig, "utf8");
  if (current === undefined || (current !== text && current.startsWith(HEADER))) writeFileSync(cliConfig, text);
  return { binary, cliConfig, isFirst };
}

const HEADER = "# Written by tfsmith for this machine. Remove this line to keep your own edits.\n";

function devOverrides(dir: string, addresses: readonly string[]): string {
  const folder = JSON.stringify(dir.replaceAll("\\", "/"));
  return `${HEADER}provider_installation {
  dev_overrides {
${addresses.map((address) => `    ${JSON.stringify(address)} = ${folder}`).join("\n")}
  }
  direct {}
}
`;
}
