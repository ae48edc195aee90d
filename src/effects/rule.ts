import type { FieldSettings } from "../config/config-schema.js";
import type * as needs from "./needs.js";
import type { Site } from "./sites.js";

export type Setting = keyof FieldSettings;

/** A reason why a setting has no effect. It follows the field's name. */
export interface Verdict {
  kind: "impossible" | "redundant";
  why: string;
}

export type Outcome = Verdict | string | false | undefined;
export type Rule<Value> = (site: Site, value: Value) => Outcome;

export const redundant = (why: string): Verdict => ({ kind: "redundant", why });
export const all =
  (...list: needs.Need[]): needs.Need =>
  (site) =>
    list.map((need) => need(site)).find(Boolean);

/** A flag that asks for nothing when it is false. */
export const whenOn =
  (rule: (site: Site) => Outcome): Rule<boolean> =>
  (site, isOn) =>
    isOn && rule(site);

export type Rules = { [Key in Setting]-?: Rule<NonNullable<FieldSettings[Key]>> };

/** A setting that cannot take effect, by its keys in `tfsmith.yaml`. */
export type Found = [path: string[], why: string];

export interface Complaint {
  kind: "impossible" | "redundant";
  /** The setting's file and line, or its place in the spec. */
  where: string;
  why: string;
  /** The name of the resource or data source. */
  owner: string;
  /** The setting's keys in `tfsmith.yaml`, if it stands there for one field or object. */
  path?: string[];
}
