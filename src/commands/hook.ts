import { suggest } from "../config/nearest.js";
import { applySettings } from "../decide/index.js";
import type { ProviderModel } from "../model/provider-model.js";
import { goNames, resourceFile, withModule } from "../render/go/files.js";
import { fill, TEMPLATE_MODULE } from "../render/templates.js";
import { InputError } from "../shared/errors.js";
import { planFile, readProjectFile, writeProject } from "../write/index.js";
import { checkBreakingChanges } from "./compatibility.js";
import { draftModel, finishDraft } from "./draft.js";
import { openProject } from "./generate.js";
import type { SpecOptions } from "./options.js";
import { requireGenerated } from "./project.js";

export interface HookOptions extends Pick<SpecOptions, "allowExternalRefs"> {
  /** The project's folder. By default, the current one. */
  dir?: string;
  /** The resource's name. Without one, the hooks are the provider's. */
  resource?: string;
  /** Starts a state upgrader, and not the usual hooks. */
  upgrade?: boolean;
}

/** Starts a file of hooks, and gives its path in the project. */
export async function scaffoldHook({ resource: name, upgrade, ...options }: HookOptions = {}): Promise<string> {
  const { dir, config } = requireGenerated(options.dir);
  if (upgrade && name === undefined) throw new InputError("--upgrade needs the name of a resource.");
  const resource = name === undefined ? undefined : resourceNamed(draftModel(await openProject(dir, options)), name);
  const template = resource ? (upgrade ? "upgrade" : "resource") : "provider";
  const path = `internal/provider/${(resource?.name ?? "provider").replace(/^_+/, "")}_${upgrade ? "upgrade" : "hooks"}.go`;
  const content = withModule(
    fill(`hooks/${template}.go`, { module: TEMPLATE_MODULE, name: resource?.name }),
    config.provider.module,
  );
  await writeProject(dir, () => ({ changes: planFile(dir, requireFree(dir, path), content), conflicts: [] }));
  return path;
}

/** Hands a resource's declaration over to the user, and gives its path in the project. State is not affected. */
export async function eject({
  resource: name,
  ...options
}: Omit<HookOptions, "upgrade"> & { resource: string }): Promise<string> {
  const { dir } = requireGenerated(options.dir);
  const draft = await openProject(dir, options);
  const before = await checkBreakingChanges(draft, draftModel(draft), { yes: true });
  const resource = resourceNamed(before, name);
  if (resource.handwritten) throw new InputError(`${resource.name} is already written by hand.`);
  const path = requireFree(dir, `internal/provider/${goNames(before).get(resource)?.stem}_resource.go`);
  draft.seeds = [{ path, content: resourceFile(before, resource), owner: "user" }];
  draft.text = applySettings(draft.text, [{ path: ["resources", resource.key, "handwritten"], value: true }]);
  await finishDraft(draft, await checkBreakingChanges(draft, draftModel(draft), { yes: true }), { build: false });
  return path;
}

function resourceNamed({ name: provider, resources }: ProviderModel, name: string) {
  const found = resources.find((one) => [one.name, one.key, `${provider}_${one.name}`].includes(name));
  if (found) return found;
  throw new InputError(
    `There is no resource "${name}".${suggest(
      name,
      resources.map((one) => one.name),
    )}`,
  );
}

function requireFree(dir: string, path: string): string {
  if (readProjectFile(dir, path)) throw new InputError(`${path} already exists, and was left as it is.`);
  return path;
}
