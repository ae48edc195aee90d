import type { Author, Decision } from "../shared/decision.js";
import { InputError } from "../shared/errors.js";

/** The keys and list positions that lead to a setting. */
export type SettingPath = readonly (string | number)[];

export interface Problem {
  path: SettingPath;
  message: string;
}

/** Where some settings were written: `tfsmith.yaml`, or an extension in the spec. */
export interface Origin {
  /** Names the place of a setting for the start of a message. */
  where(path: SettingPath): string;
  /** Who chose a setting. Without this, they are the spec's extensions. */
  by?(path: SettingPath): Author;
}

/** The part of a decision that says who wrote a setting, and where. */
export function authorOf(origin: Origin, path: SettingPath): Pick<Decision, "by" | "where"> {
  return { by: origin.by?.(path) ?? "extension", where: origin.where(path) };
}

/** The same origin, seen from one of its sections. */
export function within(origin: Origin, ...section: SettingPath): Origin {
  return {
    where: (path) => origin.where([...section, ...path]),
    by: (path) => origin.by?.([...section, ...path]) ?? "extension",
  };
}

export function problemError(origin: Origin, problems: readonly Problem[]): InputError {
  const lines = problems.map(({ path, message }) => `${origin.where(path)}: ${message}`);
  return new InputError([...new Set(lines)].join("\n"));
}

export function fail(origin: Origin, path: SettingPath, message: string): never {
  throw problemError(origin, [{ path, message }]);
}

export function showPath(path: SettingPath): string {
  return path.map((key, index) => (typeof key === "number" ? `[${key}]` : index > 0 ? `.${key}` : key)).join("");
}
