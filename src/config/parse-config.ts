import { isScalar } from "yaml";
import { InputError } from "../shared/errors.js";
import { withoutUrlSecrets } from "../shared/urls.js";
import { isAssumed } from "./assumed.js";
import { CONFIG_VERSION, type Config, configSchema } from "./config-schema.js";
import { fail, type Origin, type SettingPath, showPath } from "./problems.js";
import { isMapping } from "./schema-shape.js";
import { validate } from "./validate.js";
import { locate, parseYaml } from "./yaml-nodes.js";

/** A parsed `tfsmith.yaml`, which can say on which line each of its settings stands. */
export interface ConfigFile extends Required<Origin> {
  config: Config;
  text: string;
  file: string;
}

export function parseConfig(text: string, file: string): ConfigFile {
  try {
    return readConfig(text, file);
  } catch (error) {
    // A message may quote a value or a line, and so the URL of a spec or an overlay.
    throw error instanceof InputError ? new InputError(withoutUrlSecrets(error.message)) : error;
  }
}

function readConfig(text: string, file: string): ConfigFile {
  const { document, data, lineAt } = parseYaml(text, file);
  if (!isMapping(data)) {
    const state = data === null ? "is empty" : "is not a section of keys and values";
    throw new InputError(
      `${file}:1: the file ${state}. It needs version, spec and provider; "tfsmith init" writes one.`,
    );
  }
  const origin: Required<Origin> = {
    where: (path) => `${file}:${lineAt(locate(document, path).offset)}${path.length > 0 ? `: ${showPath(path)}` : ""}`,
    by: (path) => (path[0] === "observed" ? "probe" : isAssumed(text, document, path) ? "assumed" : "config"),
  };
  const spelling = (path: SettingPath) => {
    const { node } = locate(document, path);
    return isScalar(node) ? node.source : undefined;
  };
  checkVersion(data.version, origin);
  // Top-level `x-` keys are the user's own: a place for YAML anchors.
  const settings = Object.fromEntries(Object.entries(data).filter(([key]) => !key.startsWith("x-")));
  return { config: validate(configSchema, settings, origin, spelling), text, file, ...origin };
}

/** Comes before all else, as a newer format would fail on its new keys with no word of the cause. */
function checkVersion(version: unknown, origin: Origin): void {
  if (version === undefined || version === null) {
    fail(origin, [], `the format version is missing. Add the line "version: ${CONFIG_VERSION}" at the top.`);
  }
  if (Number(version) > CONFIG_VERSION) {
    fail(
      origin,
      ["version"],
      `the file has format version ${version}, and this tfsmith reads version ${CONFIG_VERSION}. ` +
        "Upgrade tfsmith from where you got it. This is the version of the file's format, not of your provider.",
    );
  }
}
