// Shares the types out between the generated provider and the old code that is served with it.
import type { Config } from "../../config/config-schema.js";
import { isPattern } from "../../config/patterns.js";
import { fateOf, isTypeAddress } from "../../config/takeover-settings.js";
import type { OldCode, ProviderModel } from "../provider-model.js";
import { sourceNamesOf } from "../views.js";

/**
 * A type leaves the old code only if it was fitted to the old schema, or `takeover` says so. A generated type that
 * merely has an old one's name would misread its state. `left` names the old types that `adopt` did not take over.
 */
export function oldCodeOf(model: ProviderModel, config: Config, left: readonly string[]): OldCode | undefined {
  if (!config.old_code) return undefined;
  const resources = [...model.resources, ...model.retired.resources];
  const sources = [...resources.filter(({ read }) => read), ...model.dataSources, ...model.retired.dataSources];
  const isFitted = ({ face }: (typeof sources)[number]) => face?.schemaVersion !== undefined;
  const fitted = [
    ...resources.filter(isFitted).flatMap(({ name, face }) => [name, ...(face?.names ?? [])]),
    ...sources.filter(isFitted).flatMap((one) => sourceNamesOf(one).map((name) => `data.${name}`)),
  ];
  const named = [...left, ...Object.keys(config.takeover ?? {}).filter((key) => !isPattern(key) && isTypeAddress(key))];
  const all = [...new Set([...fitted, ...named])].sort();
  const stays = (address: string) => {
    const fate = fateOf(config, address);
    if (fate === "generated") return left.includes(address) || !fitted.includes(address);
    return fate === "old_code" || (fate === "pending" && named.includes(address));
  };
  return {
    providers: config.old_code,
    moved: all.filter((address) => !stays(address)),
    staying: all.filter(stays),
    kept: all.filter((address) => named.includes(address) && fateOf(config, address) === "old_code"),
  };
}
