import type {
  DeclaredDataSource,
  DeclaredResource,
  OtherServer,
  ProviderModel,
  ProviderSetting,
  Route,
  Scheme,
  Upgrade,
} from "../../model/provider-model.js";
import { callsIn } from "../../model/tree.js";
import { takesDefaultLabels } from "../../model/views.js";
import { serverDoc } from "../docs/servers.js";
import { goString } from "../escape.js";
import { attributesLiteral, place } from "./attributes.js";
import { callLiteral, callsLiteral, lookupLiteral, statusLiteral, updateLiteral } from "./calls.js";
import { dataSourceFace, providerFace, resourceFace } from "./face.js";
import { listUpdatesLiteral, targetLiteral } from "./links.js";
import { block, constant, duration, flag, type GoField, inline, integers, lines, strings, text } from "./literal.js";

export function resourceLiteral(resource: DeclaredResource): string {
  const { status, gone } = resource;
  const timeouts = (["create", "read", "update", "delete", "lag"] as const).map(
    (step): GoField => [step.charAt(0).toUpperCase() + step.slice(1), duration(resource.timeouts[step])],
  );
  timeouts.push(["AsBlock", flag(resource.face?.timeoutsBlock)]);
  return block(
    "&api.Resource",
    [
      ["Name", text(resource.name)],
      ["Doc", text(resource.doc)],
      ["Deprecated", text(resource.deprecated)],
      ["Kind", constant(resource.kind, "Owned")],
    ],
    [
      ["Create", callsLiteral(resource.create)],
      ["Read", resource.read && callLiteral("&api.Call", resource.read)],
      ["Update", callsLiteral(resource.update, updateLiteral)],
      ["Delete", resource.delete && callLiteral("&api.Call", resource.delete)],
      ["ListUpdates", listUpdatesLiteral(resource.attributes)],
      ["OwnsLinks", flag(resource.ownsLinks)],
      ["Lists", callsLiteral(resource.lists)],
      ["Target", targetLiteral(resource.attributes.find(({ target }) => target)?.target)],
      ["Lookup", resource.lookup && lookupLiteral(resource.lookup)],
      ["OnDestroy", constant(resource.onDestroy)],
      ["WhyNoCreate", text(resource.whyNoCreate)],
      ["WhyNoDelete", text(resource.whyNoDelete)],
      ["AdoptExisting", flag(resource.adoptExisting)],
    ],
    [
      ["Keys", strings(resource.keys)],
      ["ImportFormats", strings(resource.importFormats)],
      ["ID", text(resource.id)],
      ["Status", statusLiteral(status)],
      [
        "Gone",
        gone &&
          inline("&api.Gone", [
            ["Statuses", integers(gone.statuses)],
            ["At", place(gone.at)],
            ["Values", strings(gone.values)],
          ]),
      ],
      ["RetryStatuses", integers(resource.retryStatuses)],
      ["Mutex", text(resource.mutex)],
      ["Timeouts", timeouts.some(([, limit]) => limit) ? inline("api.Timeouts", timeouts) : undefined],
    ],
    [
      ["FullName", text(resource.fullName)],
      [
        "IAM",
        resource.iam &&
          inline("&api.IAM", [
            ["Scope", constant(resource.iam.scope)],
            ["VersionAt", text(resource.iam.versionAt)],
          ]),
      ],
      ["DeletionPolicy", text(resource.deletionPolicy)],
      ["Formerly", strings(resource.formerly)],
      ["Aliases", strings(resource.aliases)],
      ["Upgrades", lines("[]api.Upgrade", resource.upgrades.map(upgradeLiteral))],
    ],
    resourceFace(resource),
    [["Attributes", attributesLiteral(resource.attributes)]],
  );
}

function upgradeLiteral({ moves, byHook }: Upgrade): string {
  const written = moves.map(({ from, to }) =>
    inline("", [
      ["From", text(from)],
      ["To", text(to)],
    ]),
  );
  return inline("", [
    ["ByHook", flag(byHook)],
    ["Moves", lines("[]api.Move", written)],
  ]);
}

export function usesTime(resource: DeclaredResource): boolean {
  return Object.values(resource.timeouts).some(Boolean) || callsIn(resource).some(({ timeout }) => timeout);
}

/** `of` is the variable that declares the listed resource. */
export function dataSourceLiteral(source: DeclaredDataSource, of: string | undefined): string {
  return block(
    "&api.DataSource",
    [
      ["Name", text(source.name)],
      ["Doc", text(source.doc)],
      ["Deprecated", text(source.deprecated)],
    ],
    [
      ["Read", callLiteral("api.Call", source.read)],
      ["Lookup", source.lookup && lookupLiteral(source.lookup)],
      ["Arguments", attributesLiteral(source.arguments)],
    ],
    dataSourceFace(source),
    [
      ["Items", text(source.items)],
      ["Of", of],
      ["Attributes", attributesLiteral(source.attributes)],
    ],
  );
}

export function providerLiteral(
  model: ProviderModel,
  variables: Record<"Resources" | "DataSources" | "Ephemerals" | "Actions", string[]>,
): string {
  const headers = [...model.headers].map(([name, value]): GoField => [goString(name), goString(value)]);
  return block(
    "&api.Provider",
    [
      ["Name", text(model.name)],
      ["Doc", text(model.doc)],
    ],
    [
      ["Endpoint", text(model.endpoint)],
      ["TrustedURLs", model.trustedUrls && `[]string{${model.trustedUrls.map(goString).join(", ")}}`],
      [
        "Servers",
        lines(
          "[]api.Server",
          model.servers.map((server) => serverLiteral(model, server)),
        ),
      ],
      ["Variables", lines("[]api.Setting", model.variables.map(settingLiteral))],
      ["Shared", lines("[]api.Setting", model.shared.map(settingLiteral))],
      ["DefaultLabels", flag(takesDefaultLabels(model))],
      ["Headers", headers.length > 0 ? inline("map[string]string", headers) : undefined],
      ["Auth", lines("[]api.Scheme", model.auth.map(schemeLiteral))],
      ["Routes", lines("[]api.Route", model.routes.map(routeLiteral))],
      ["Takes", strings(model.takes)],
      ["Check", model.check && callLiteral("&api.Call", model.check)],
    ],
    providerFace(model),
    [
      ["Resources", lines("[]*api.Resource", variables.Resources)],
      ["DataSources", lines("[]*api.DataSource", variables.DataSources)],
      ["Ephemerals", lines("[]*api.Resource", variables.Ephemerals)],
      ["Actions", lines("[]*api.Resource", variables.Actions)],
    ],
  );
}

function serverLiteral(model: ProviderModel, server: OtherServer): string {
  return inline("", [
    ["Setting", text(server.setting)],
    ["URL", text(server.url)],
    ["Beside", text(server.beside)],
    ["Doc", text(serverDoc(model, server))],
  ]);
}

function routeLiteral({ method, path, server, takes, open }: Route): string {
  return inline("", [
    ["Method", text(method)],
    ["Path", text(path)],
    ["Server", text(server)],
    ["Takes", strings(takes)],
    ["Open", flag(open)],
  ]);
}

function settingLiteral(setting: ProviderSetting): string {
  return inline("", [
    ["Name", text(setting.name)],
    ["Wire", setting.wire === setting.name ? undefined : text(setting.wire)],
    ["Default", text(setting.default)],
    ["Enum", strings(setting.enum)],
    ["Doc", text(setting.doc)],
  ]);
}

function schemeLiteral(scheme: Scheme): string {
  const token = scheme.kind === "Token" ? scheme : undefined;
  const oauth = scheme.kind === "OAuth2" ? scheme : undefined;
  return inline("", [
    ["Kind", constant(scheme.kind)],
    ["Setting", text(token?.setting)],
    ["In", constant(token?.in)],
    ["Name", text(token?.name)],
    ["Prefix", text(token?.prefix)],
    ["TokenURL", text(oauth?.tokenUrl)],
    ["DiscoveryURL", text(oauth?.discoveryUrl)],
    ["Scopes", strings(oauth?.scopes)],
    ["RefreshURL", text(oauth?.refreshUrl)],
    ["ClientOnly", flag(oauth?.clientOnly)],
    ["Reach", constant(scheme.reach)],
    ["Doc", text(scheme.doc)],
  ]);
}
