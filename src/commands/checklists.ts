// The checklists of `init`. Ticks that have not been accepted with Enter are saved too, marked as assumed.
import { markAssumed, withdrawAssumed } from "../config/assumed.js";
import type { OtherObject, OtherRead } from "../decide/configured.js";
import { possibleActions } from "../decide/verbs.js";
import type { ProviderModel } from "../model/provider-model.js";
import { freeName } from "../shared/free-name.js";
import type { Setting } from "../shared/question.js";
import { amend, configOf, type Draft, draftModel, saveDraft } from "./draft.js";
import { GoBack, type Interviewer, type Offered, type Screen, type Ticks } from "./options.js";

interface Interview {
  draft: Draft;
  interviewer: Interviewer;
  given: { only?: string[] };
}

/** The checklists, by the sections of `tfsmith.yaml` that their ticks go to. */
export const CHECKLISTS = ["resources", "data_sources", "actions"] as const;

/** Takes the ticks of a checklist that was left by Ctrl-C out of the draft's text, so that it can be shown again. */
export function reopenChecklist(draft: Draft) {
  const { config, by } = configOf(draft.dir, draft.text);
  const marked = (section: (typeof CHECKLISTS)[number]) =>
    Object.keys(config[section] ?? {})
      .map((key) => (section === "actions" ? [section, key] : [section, key, "exclude"]))
      .filter((path) => by(path) === "assumed");
  const section = CHECKLISTS.find((one) => marked(one).length > 0);
  if (!section) return undefined;
  draft.text = marked(section).reduce((text, path) => withdrawAssumed(text, path), draft.text);
  return { section, changed: new Set(marked(section).map(([, key = ""]) => key)) };
}

export type Reopened = ReturnType<typeof reopenChecklist>;

interface Checklist {
  keys: string[];
  /** Those that are ticked unless the user says otherwise. */
  usual: string[];
  ask(ticks: Ticks): Promise<ReadonlySet<string>> | undefined;
  /** What says that one of them is not as usual. */
  settingOf(key: string, isTicked: boolean): Setting;
  /** A shorter way to say that these are ticked, if there is one. */
  shorthand?(ticked: ReadonlySet<string>): Setting[] | undefined;
}

/** `whole` is the model before any tick. */
export function checklistScreens(interview: Interview, whole: ProviderModel, reopened: Reopened): Screen[] {
  const lists = { resources: resourceList, data_sources: readList, actions: actionList };
  const { draft } = interview;
  return CHECKLISTS.map((section) => {
    let changed: ReadonlySet<string> = reopened?.section === section ? reopened.changed : new Set();
    return async (place) => {
      const list = lists[section](interview, whole);
      if (!list) return false;
      const { keys, usual, ask, settingOf, shorthand } = list;
      const isTicked = (key: string) => usual.includes(key) !== changed.has(key);
      const onChange = (ticked: ReadonlySet<string>) => {
        changed = new Set(keys.filter((key) => ticked.has(key) !== usual.includes(key)));
      };
      const settings = () => keys.filter((key) => changed.has(key)).map((key) => settingOf(key, isTicked(key)));
      try {
        const ticked = await ask({ ...place, ticked: new Set(keys.filter(isTicked)), onChange });
        if (!ticked) return false;
        onChange(ticked);
        amend(draft, shorthand?.(ticked) ?? settings());
        return true;
      } catch (error) {
        if (error instanceof GoBack) throw error;
        amend(draft, settings());
        draft.text = markAssumed(
          draft.text,
          settings().map(({ path }) => path),
        );
        await saveDraft(draft);
        throw error;
      }
    };
  });
}

function offerOf({ key, name, finding }: OtherObject | OtherRead): Offered {
  return { key, name, operation: finding.id, tag: finding.tag };
}

const keysOf = (items: readonly { key: string }[]) => items.map(({ key }) => key);

function resourceList(
  { interviewer, given }: Interview,
  { resources, otherObjects }: ProviderModel,
): Checklist | undefined {
  if (given.only?.length || resources.length + otherObjects.length < 2) return undefined;
  return {
    keys: keysOf([...resources, ...otherObjects]),
    usual: keysOf(resources),
    ask: (ticks) => interviewer.resources(resources, otherObjects.map(offerOf), ticks),
    settingOf: (key, isTicked) => ({ path: ["resources", key, "exclude"], value: !isTicked }),
  };
}

function readList({ draft, interviewer, given }: Interview): Checklist | undefined {
  const found = given.only?.length ? [] : draftModel(draft).otherReads.map(offerOf);
  if (found.length === 0) return undefined;
  return {
    keys: keysOf(found),
    usual: [],
    ask: (ticks) => interviewer.reads?.(found, ticks),
    settingOf: (key) => ({ path: ["data_sources", key, "exclude"], value: false }),
    shorthand: ({ size }) => (size === found.length ? [{ path: ["reads"], value: "all" }] : undefined),
  };
}

function actionList({ interviewer }: Interview, { spec, skipped }: ProviderModel): Checklist | undefined {
  const operations = new Map<string, string>();
  for (const { name, operation } of possibleActions(spec, skipped)) {
    operations.set(
      freeName([name], (candidate) => operations.has(candidate)),
      operation,
    );
  }
  if (operations.size === 0) return undefined;
  const found = [...operations].map(([name, operation]) => ({ name, operation }));
  return {
    keys: [...operations.keys()],
    usual: [],
    ask: (ticks) => interviewer.actions?.(found, ticks).then((chosen) => new Set(chosen.map(({ name }) => name))),
    settingOf: (name) => ({ path: ["actions", name], value: operations.get(name) }),
  };
}
