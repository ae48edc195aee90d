import type { SettingPath } from "../config/problems.js";
import { InputError } from "../shared/errors.js";
import type { Walk } from "./attributes/walk.js";

/** A setting that the model cannot be built with. Whoever has the file adds its line. */
export class SettingError extends InputError {
  /** The object's section and key. */
  readonly owner: SettingPath;
  /** The field's dotted path, if it is a field's setting. */
  readonly field: string | undefined;
  readonly setting: string;
  readonly problem: string;

  constructor(
    { section, configured }: Pick<Walk, "section" | "configured">,
    field: readonly string[] | undefined,
    setting: string,
    problem: string,
  ) {
    super(`${[section, configured.key, ...(field ? ["fields", ...field] : []), setting].join(".")}: ${problem}`);
    this.owner = [section, configured.key];
    this.field = field?.join(".");
    this.setting = setting;
    this.problem = problem;
  }
}
