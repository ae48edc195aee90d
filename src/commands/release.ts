import semver from "semver";
import { pendingIn, withoutGivenUp } from "../compare/adopted.js";
import { snapshotOf } from "../compare/index.js";
import { operationDigests } from "../load/digest.js";
import type { ProviderModel } from "../model/provider-model.js";
import { guidePath } from "../render/docs/upgrade-guide.js";
import { RELEASE_WORKFLOW, TFSMITH_ACTION } from "../render/release-files.js";
import { pendingText } from "../report/adoption.js";
import { changesAsMarkdown, type Diff } from "../report/changes.js";
import { ExitCode, InputError, TfsmithError } from "../shared/errors.js";
import {
  LOCK_FILE,
  type Lock,
  lockText,
  parseLock,
  planFile,
  readProjectText,
  recoverProject,
  writeProject,
} from "../write/index.js";
import { CHANGELOG, withEntry } from "./changelog.js";
import { fatesOf } from "./compatibility.js";
import { diffDraft } from "./diff.js";
import { planner } from "./draft.js";
import { openProject } from "./generate.js";
import type { SpecOptions } from "./options.js";
import { requireGenerated } from "./project.js";

export interface ReleaseOptions extends Pick<SpecOptions, "allowExternalRefs"> {
  /** The project's folder. By default, the current one. */
  dir?: string;
  /** A higher version than the changes call for. */
  version?: string;
  /** Records nothing. */
  check?: boolean;
}

export interface Release extends Diff {
  /** The version that was recorded, if one was. */
  recorded?: string;
  /** With it: what the release workflow would fail for, if the tag were pushed now. */
  obstacle?: string;
}

/** Records today's schema as released, with its version and its entry in the changelog. */
export async function release(options: ReleaseOptions = {}): Promise<Release> {
  const { dir } = requireGenerated(options.dir);
  if (!options.check) await recoverProject(dir);
  const draft = await openProject(dir, { allowExternalRefs: options.allowExternalRefs });
  const { diff, model, digest } = await diffDraft(draft);
  if (options.check || (diff.bump === "none" && options.version === undefined)) return diff;

  const lock = draft.lock as Lock;
  const fates = fatesOf(draft);
  const pending = pendingIn(lock.adopted, fates);
  if (pending.length > 0) throw new TfsmithError(`Nothing was released.\n${pendingText(pending)}`, ExitCode.breaking);
  const version = chooseVersion(diff, options.version);
  const plan = planner(draft, model);
  await writeProject(dir, () => {
    const { changes, conflicts } = plan();
    if (changes.length + conflicts.length > 0 || draft.comparison?.refused.length) {
      throw new TfsmithError(
        'The project is stale, so nothing was released. Run "tfsmith generate" first.',
        ExitCode.failed,
      );
    }
    // From here on the guide is history, and the user's to polish.
    const guide = diff.bump === "major" && diff.released ? guidePath(diff.released) : undefined;
    const files = new Map([...lock.files].filter(([path]) => path !== guide));
    const seeded = new Set([...lock.seeded, ...(guide ? [guide] : [])]);
    const recorded = lockText({
      ...lock,
      files,
      seeded,
      accepted: [],
      corrections: [],
      announced: {},
      improved: [],
      adopted: lock.adopted && withoutGivenUp(lock.adopted, fates),
      release: {
        version,
        digest,
        history: lock.release
          ? [...lock.release.history, lock.release.version].filter((one) => one !== UNKNOWN_VERSION)
          : [],
        schema: snapshotOf(model),
        operations: operationDigests(model.spec),
        betaOperations: draft.beta && model.beta && operationDigests(model.beta.spec),
      },
    });
    // A release that could not be read back would stop every later run.
    parseLock(recorded);
    const changelog = withEntry(readProjectText(dir, CHANGELOG), lock.announced, entryOf(version, diff, guide));
    return {
      conflicts,
      changes: [...planFile(dir, CHANGELOG, changelog), ...planFile(dir, LOCK_FILE, recorded)],
    };
  });
  return { ...diff, recorded: version, obstacle: obstacleOf(dir, model) };
}

/** A project that releases in another way may have removed the workflow, or that step of it. */
function obstacleOf(dir: string, { publish }: ProviderModel): string | undefined {
  if (publish.tfsmith || !readProjectText(dir, RELEASE_WORKFLOW)?.includes(TFSMITH_ACTION)) return undefined;
  return (
    "The release workflow would fail, because it does not know where to get tfsmith. Set publish.tfsmith in " +
    'tfsmith.yaml to a git URL that ends in #COMMIT, or to the https URL of a .tgz, and run "tfsmith generate".'
  );
}

/** Stands for the version of an adopted provider until it is known. */
export const UNKNOWN_VERSION = "0.0.0";

export function parseVersion(text: string): string {
  const version = /^v?(\d+\.\d+\.\d+)$/.exec(text)?.[1];
  if (version && semver.valid(version)) return version;
  throw new InputError(`--version must be three numbers, such as 1.2.0, and ${text} is not.`);
}

function chooseVersion({ released, next, bump }: Diff, wanted: string | undefined): string {
  if (wanted === undefined) return next;
  const version = parseVersion(wanted);
  if (released && (semver.lt(version, next) || semver.lte(version, released))) {
    const least = bump === "none" ? `above ${released}` : `at least ${next}, since this is a ${bump} change`;
    throw new InputError(`--version must be ${least}.`);
  }
  return version;
}

function entryOf(version: string, { changes, released }: Diff, guide: string | undefined): string {
  const heading = `## ${version} (${new Date().toISOString().slice(0, 10)})\n\n`;
  if (!released) {
    const types = changes.filter(({ of, safety }) => of === "resource" || safety);
    return `${heading}The first release.\n\n${changesAsMarkdown(types)}`;
  }
  const advice = guide ? `Read the [upgrade guide](${guide}) first.\n\n` : "";
  return heading + advice + (changesAsMarkdown(changes) || "Changes to code or docs, with the same schema.\n\n");
}
