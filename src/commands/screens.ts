// The interview of `init`: the provider's identity, its endpoint, the checklists, and then the close calls.
import { existsSync, renameSync } from "node:fs";
import { resolve } from "node:path";
import { withdrawAssumed } from "../config/assumed.js";
import type { ProviderModel } from "../model/provider-model.js";
import { CHECKLISTS, checklistScreens, type Reopened } from "./checklists.js";
import { amend, configOf, type Draft, draftModel, saveDraft } from "./draft.js";
import { type Identity, identityOf } from "./identity.js";
import { GoBack, type Interviewer, type Screen } from "./options.js";
import { answerQuestions } from "./questions.js";
import { ENDPOINT } from "./served-from.js";

export interface Interview {
  draft: Draft;
  interviewer: Interviewer;
  /** What the flags have settled. */
  given: Partial<Identity> & { only?: string[] };
  /** The name is asked before there is a draft. If it was, this says whether the folder is new and follows it. */
  named?: { namesFolder: boolean };
  /** The spec's server, if it is withheld for being where the spec came from. */
  served?: string;
}

/** `start` is the draft's model. Gives the model that all the answers lead to. */
export async function runInterview(interview: Interview, start: ProviderModel, reopened: Reopened) {
  const { draft, interviewer, named } = interview;
  const identity = identityScreens(interview);
  const screens = [...identity, endpointScreen(interview), ...checklistScreens(interview, start, reopened)];
  let at = 1;
  if (reopened) at = identity.length + 1 + CHECKLISTS.indexOf(reopened.section);
  // Once there are answers about resources, an earlier run has been through the screens.
  else if (configOf(draft.dir, draft.text).config.resources) at = screens.length;

  /** The screens that can be gone back to, each with the text as it was before its answer. */
  const answered = named && at === 1 ? [{ at: 0, text: draft.text }] : [];
  // The ticks of a reopened checklist stay on disk, as does an answer that is gone back to, until there are new ones.
  if (!reopened) await saveDraft(draft);
  for (;;) {
    const { text } = draft;
    const [screen, canGoBack] = [screens[at], answered.length > 0];
    try {
      if (!screen) return await askCloseCalls(draft, interviewer, canGoBack);
      if (await screen({ canGoBack })) answered.push({ at, text });
      await saveDraft(draft);
      at++;
    } catch (error) {
      if (!(error instanceof GoBack)) throw error;
      ({ at, text: draft.text } = answered.pop() ?? { at, text });
    }
  }
}

/** `followsScreen`: the first of them can go back too. */
function askCloseCalls(draft: Draft, interviewer: Interviewer, followsScreen: boolean): Promise<ProviderModel> {
  const question: Interviewer["question"] = (asked, place) =>
    interviewer.question(asked, { ...place, canGoBack: place.canGoBack || followsScreen });
  return answerQuestions(draft, draftModel(draft), { interviewer: { ...interviewer, question } });
}

function identityScreens({ draft, interviewer, given, named }: Interview): Screen[] {
  const chosen: Partial<Identity> = {};
  return (["name", "namespace", "module"] as const).map((part) => async (place) => {
    if (given[part] !== undefined) return false;
    const usual = configOf(draft.dir, draft.text).config.provider[part];
    const answer = await interviewer.identity(part, chosen[part] ?? usual, place);
    chosen[part] = answer === usual ? undefined : answer;
    setIdentity(draft, { [part]: answer });
    if (part === "name" && named?.namesFolder) moveDraft(draft, resolve(`terraform-provider-${answer}`));
    return true;
  });
}

/** A module path that was never chosen follows the name and the namespace. */
export function setIdentity(draft: Draft, chosen: Partial<Identity>): void {
  const was = configOf(draft.dir, draft.text).config.provider;
  const ownModule = was.module === identityOf(was.name, was.namespace).module ? undefined : was.module;
  const now = identityOf(chosen.name ?? was.name, chosen.namespace ?? was.namespace, chosen.module ?? ownModule);
  const settings = Object.entries(now).map(([part, value]) => ({ path: ["provider", part], value }));
  amend(draft, settings);
}

function moveDraft(draft: Draft, dir: string): void {
  if (dir === draft.dir) return;
  if (existsSync(dir)) draft.progress?.note(`${dir} exists, so the project stays in ${draft.dir}.`);
  else {
    renameSync(draft.dir, dir);
    draft.dir = dir;
  }
}

function endpointScreen({ draft, interviewer, served }: Interview): Screen {
  return async (place) => {
    if (!served || !interviewer.endpoint) return false;
    if (await interviewer.endpoint(served, place)) draft.text = withdrawAssumed(draft.text, ENDPOINT);
    return true;
  };
}
