import { createPrompt, isEnterKey, useKeypress, usePagination, usePrefix, useState } from "@inquirer/core";
import type { Ticks } from "../../commands/options.js";
import { groupBy, WIDTH } from "../../report/text.js";
import { paint } from "../terminal.js";

export interface Item {
  value: string;
  name: string;
  group: string;
  detail: string;
}

/** An item, a group's heading or the line for everything. Space ticks or unticks all of its `items`. */
interface Row {
  label: string;
  depth: number;
  items: readonly Item[];
  detail?: string;
}

interface Checklist extends Ticks {
  message: string;
  items: readonly Item[];
  /** Whether at least one must be ticked at the end. */
  needsOne?: boolean;
  /** Is called for Esc, once there is no search to clear. */
  onBack(): void;
}

/** A checklist in groups that typing narrows down. Inquirer's own has no search. */
export const checklist = createPrompt<ReadonlySet<string>, Checklist>((config, done) => {
  const { message, items, needsOne, canGoBack, onBack, onChange } = config;
  const [ticked, setTicked] = useState(config.ticked);
  const [search, setSearch] = useState("");
  const [active, setActive] = useState(0);
  const [status, setStatus] = useState<"idle" | "refused" | "done">("idle");
  const prefix = usePrefix({ status: status === "done" ? "done" : "idle" });
  const rows = rowsOf(items, search);
  const pageSize = Math.max(Math.min((process.stderr.rows || 24) - 5, 20), 3);

  useKeypress((key, line) => {
    const steps = { up: -1, down: 1, pageup: -pageSize, pagedown: pageSize }[key.name];
    let text = search;
    setStatus("idle");
    if (isEnterKey(key)) {
      const isEnough = !needsOne || ticked.size > 0;
      setStatus(isEnough ? "done" : "refused");
      if (isEnough) return done(ticked);
    } else if (key.name === "space") {
      const next = toggled(ticked, rows[active]?.items ?? []);
      setTicked(next);
      onChange(next);
    } else if (key.name === "escape" && search === "") return onBack();
    else if (steps) setActive(Math.max(Math.min(active + steps, rows.length - 1), 0));
    else text = key.name === "escape" ? "" : line.line.trim();
    if (text !== search) setActive(0);
    setSearch(text);
    // Readline has taken the key as typing too.
    if (line.line !== text) {
      line.clearLine(0);
      line.write(text);
    }
  });

  const page = usePagination({
    items: rows,
    active,
    pageSize,
    loop: false,
    renderItem: ({ item, isActive }) => renderRow(item, ticked, isActive),
  });
  const title = `${prefix} ${paint("bold", message)}`;
  const tally = `${ticked.size} of ${items.length}`;
  if (status === "done") return `${title}: ${paint("cyan", tally)}`;
  const onEscape = search !== "" ? " · esc clear search" : canGoBack ? " · esc go back" : "";
  const help = paint("dim", `type to search · ↑↓ move · space tick · enter accept${onEscape}`);
  const footer = status === "refused" ? paint("red", "Tick at least one.") : help;
  return [`${title} (${tally}). Search: ${search}`, `${page}\n${footer}`];
});

function rowsOf(items: readonly Item[], search: string): Row[] {
  const wanted = search.toLowerCase();
  const found = items.filter(({ name, group, detail }) => `${name} ${group} ${detail}`.toLowerCase().includes(wanted));
  const groups = [...groupBy(found, ({ group }) => group)].sort(([a], [b]) => a.localeCompare(b));
  const hasHeadings = new Set(items.map(({ group }) => group)).size > 1;
  const all = search === "" ? "All" : found.length > 0 ? "All that match" : "Nothing matches";
  return [
    { label: all, depth: 0, items: found },
    ...groups.flatMap(([group, members]) => [
      ...(hasHeadings ? [{ label: group, depth: 0, items: members }] : []),
      ...members.map((item) => ({ label: item.name, depth: 1, items: [item], detail: item.detail })),
    ]),
  ];
}

function toggled(ticked: ReadonlySet<string>, items: readonly Item[]): Set<string> {
  const values = new Set(items.map(({ value }) => value));
  const isWhole = items.every(({ value }) => ticked.has(value));
  return new Set(isWhole ? [...ticked].filter((value) => !values.has(value)) : [...ticked, ...values]);
}

function renderRow({ label, depth, items, detail }: Row, ticked: ReadonlySet<string>, isActive: boolean): string {
  const width = (process.stderr.columns || WIDTH) - 1;
  const on = items.filter(({ value }) => ticked.has(value)).length;
  const box = on === 0 ? "[ ]" : on === items.length ? "[x]" : "[-]";
  const head = `${isActive ? ">" : " "} ${"  ".repeat(depth)}${box} ${label}`;
  const whole = detail === undefined ? `${head} (${on}/${items.length})` : `${head.padEnd(38)} ${detail}`;
  const line = whole.length > width ? `${whole.slice(0, width - 1)}…` : whole;
  if (isActive) return paint("cyan", line);
  return depth === 0 ? paint("bold", line) : `${line.slice(0, head.length)}${paint("dim", line.slice(head.length))}`;
}
