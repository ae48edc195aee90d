import { type Doubts, doubtsAbout } from "../adopt/doubts.js";
import type { Gap } from "../adopt/gaps.js";
import type { OldProvider } from "../adopt/old-provider.js";
import type { Outcome, TakenType } from "../adopt/outcome.js";
import { type Adopted, pendingIn } from "../compare/adopted.js";
import type { Config } from "../config/config-schema.js";
import { fateOf } from "../config/takeover-settings.js";
import type { ProviderModel } from "../model/provider-model.js";
import { compareText } from "../shared/order.js";
import { count, groupBy, hang, prose, section, some } from "./text.js";

/** What became of an old provider. Types are named without the provider's name. */
export interface Adoption {
  /** The old provider's address. */
  provider: string;
  resources: AdoptedType[];
  dataSources: AdoptedType[];
  /** The provider block's arguments that have no counterpart. */
  arguments: AdoptedGap[];
  /** What the generated provider has, and the old one lacked. */
  offered: { resources: string[]; dataSources: string[] };
  /** What a schema file cannot show, as whole sentences. */
  unknown: string[];
  /** What blocks `release`, each as `takeover` in `tfsmith.yaml` names it. */
  pending: string[];
}

export interface AdoptedType {
  name: string;
  /** `left_out`: the spec has its object, and the project does not use that. */
  status: "taken_over" | "partly_taken_over" | "left_out" | "not_in_spec";
  /** The object's key in `tfsmith.yaml`, and its create or a data source's read. */
  key?: string;
  operation?: string;
  /** Why it was paired, or why not. */
  reason: string;
  gaps: AdoptedGap[];
  /** The attributes that the old type lacked. */
  added: string[];
  /** For a resource that is paired. */
  check?: Doubts;
}

export interface AdoptedGap extends Gap {
  /** The hook to write, or the setting. */
  cure: string;
}

const UNKNOWN = [
  "Which changes replace an object. Set immutable where the old code differs.",
  "Defaults, since SDKv2 keeps them to itself. Set default where the old code had one that the server lacks.",
  "The form of id, and of import IDs. Set id_format and import_formats where the old code differs.",
  "Values that the old code converts, the environment variables that it reads, and its upgrades of older state.",
];

interface Found {
  old: OldProvider;
  outcome: Outcome;
  /** Those of the provider block. */
  gaps: Gap[];
  adopted: Adopted;
  model: ProviderModel;
  config: Config;
}

export function adoptionOf({ old, outcome, gaps, adopted, model, config }: Found): Adoption {
  const typesIn = (wanted: string) =>
    [
      ...outcome.taken.filter(({ section }) => section === wanted).map(takenType),
      ...outcome.unpaired
        .filter(({ section }) => section === wanted)
        .map(({ old: { name }, key, reason }): AdoptedType => {
          return { name, status: key ? "left_out" : "not_in_spec", key, reason, gaps: [], added: [] };
        }),
    ].sort((a, b) => compareText(a.name, b.name));
  const others = (wanted: string, all: { key: string; name: string }[]) =>
    all
      .filter(({ key }) => !outcome.taken.some(({ section, owner }) => section === wanted && owner.key === key))
      .map(({ name }) => name);
  const cure = 'Act on it in a hook of the provider ("tfsmith hook"), or name its counterpart in provider.arguments.';
  return {
    provider: old.address,
    resources: typesIn("resources"),
    dataSources: typesIn("data_sources"),
    arguments: gaps.map((gap) => ({ ...gap, cure })),
    offered: {
      resources: others("resources", model.resources),
      dataSources: others("data_sources", model.dataSources),
    },
    unknown: UNKNOWN,
    pending: pendingIn(adopted, (address) => fateOf(config, address)),
  };
}

function takenType(type: TakenType): AdoptedType {
  const { section, old, owner, pair, gaps, added } = type;
  const resource = section === "resources" && "keys" in owner ? owner : undefined;
  return {
    name: old.name,
    status: gaps.length === 0 ? "taken_over" : "partly_taken_over",
    key: owner.key,
    operation: resource ? pair.offer.operation.id : owner.read?.operation,
    reason: section === pair.section ? `It is paired because ${pair.evidence}.` : "It reads the resource of its name.",
    gaps: gaps.map((gap) => ({
      ...gap,
      cure: resource ? cureFor(gap, owner.name) : "Give a field its name, if one stands for it.",
    })),
    added,
    check: resource && doubtsAbout(type, resource),
  };
}

function cureFor({ kind }: Gap, name: string): string {
  const start = `("tfsmith hook ${name}")`;
  return {
    unsent: `Act on it in Create and Update hooks ${start}.`,
    unfilled: `Set it in Create and Read hooks ${start}.`,
    missing: `Add it under Attributes in a hook ${start}.`,
    type: `Check its type, collection and block in tfsmith.yaml, or convert it in Request and Response hooks ${start}.`,
    role: `Check its required and output in tfsmith.yaml, or fill it in by a Plan hook ${start}.`,
    key: `Name it in id_format if the old id holds it, or else fill it in by a Read hook ${start}.`,
    needed: `Give it the name of the old attribute that holds it, or a default, or fill it in by a Request hook ${start}.`,
  }[kind];
}

export function adoptionText(adoption: Adoption): string {
  const { provider, resources, dataSources, offered, unknown, pending } = adoption;
  const paired = (all: AdoptedType[]) => all.filter(({ operation }) => operation !== undefined).length;
  const lines = [
    ...prose(
      "",
      `${paired(resources)} of the ${count(resources.length, "resource")} of ${provider} are paired, ` +
        `and ${paired(dataSources)} of its ${count(dataSources.length, "data source")}.`,
    ),
    ...typeSections("Resources", resources),
    ...typeSections("Data sources", dataSources),
    ...section("The provider block", gapLines(adoption.arguments)),
    ...section("What the API offers besides", [
      ...listLines("resources", offered.resources, 40),
      ...listLines("data sources", offered.dataSources, 12),
      ...resources.flatMap(({ name, added }) => listLines(`in ${name}`, added, 4)),
    ]),
    ...section(
      "Blocks that the server seems to fill, which cannot be computed",
      resources.flatMap(({ name, check }) => listLines(name, check?.serverFilledBlocks ?? [], 8)),
    ),
    ...section("What a schema file cannot show", [
      ...unknown.flatMap((text) => hang("  - ", text)),
      ...resources.flatMap(checkLines),
    ]),
    ...section("Next", [
      '  Review tfsmith.yaml, and run "tfsmith generate".',
      ...(pending.length > 0
        ? [
            "",
            ...pendingText(pending)
              .split("\n")
              .map((line) => `  ${line}`.trimEnd()),
          ]
        : []),
    ]),
  ];
  return `${lines.join("\n")}\n`;
}

/** What blocks a release, and the ways on. */
export function pendingText(pending: readonly string[]): string {
  const [first] = pending;
  return [
    ...hang("", `What has not been taken over blocks a release: ${some(pending, 12)}.`, 78),
    ...hang("", 'Pair it and run "tfsmith adopt" again, or say in tfsmith.yaml what becomes of it:', 78),
    "  takeover:",
    `    ${JSON.stringify(first)}: given_up # or old_code, or hook. A key may be a pattern`,
  ].join("\n");
}

function typeSections(title: string, types: readonly AdoptedType[]): string[] {
  const having = (...statuses: string[]) => types.filter(({ status }) => statuses.includes(status));
  const head = ({ name, key, operation }: AdoptedType) => prose("  ", `${name} is ${key} (${operation})`);
  const byReason = (status: string) =>
    [...groupBy(having(status), ({ reason }) => reason)].flatMap(([reason, alike]) =>
      hang("  - ", `${alike.map(({ name }) => name).join(", ")}: ${reason}`),
    );
  return [
    ...section(`${title} taken over`, having("taken_over").flatMap(head)),
    ...section(
      `${title} taken over but for some attributes`,
      having("partly_taken_over").flatMap((one) => ["", ...head(one), ...gapLines(one.gaps)]),
    ),
    ...section(`${title} that the project leaves out`, byReason("left_out")),
    ...section(`${title} not in the spec`, byReason("not_in_spec")),
  ];
}

function gapLines(gaps: readonly AdoptedGap[]): string[] {
  return [...groupBy(gaps, ({ says, cure }) => `${says}. ${cure}`)].flatMap(([text, alike]) => {
    const names = some(
      alike.map(({ attribute }) => attribute),
      12,
    );
    return hang("    - ", `${names}: ${alike.length > 1 ? "each" : "it"} ${text}`);
  });
}

const listLines = (label: string, names: readonly string[], most: number) =>
  names.length > 0 ? hang("  - ", `${label}: ${some(names, most)}`) : [];

function checkLines({ name, check }: AdoptedType): string[] {
  if (!check) return [];
  const { id, importId, replaces, destroy, defaults, encodings } = check;
  const facts = [
    id && `id is ${id}`,
    importId && `imports ${importId}`,
    replaces.length > 0 && `replaced by a change of ${some(replaces, 6)}`,
    destroy !== "deletes" && `a destroy ${destroy}`,
    Object.keys(defaults).length > 0 && `the spec has defaults for ${some(Object.keys(defaults), 6)}`,
    ...encodings.slice(0, 3).map(({ attribute, setting }) => `if the old code converts ${attribute}, set ${setting}`),
  ].filter((fact) => typeof fact === "string");
  return facts.length > 0 ? ["", `  ${name}`, ...facts.flatMap((fact) => hang("      ", fact))] : [];
}
