import { readdirSync, readFileSync } from "node:fs";
import ejs from "ejs";
import { PACKAGE } from "../package.js";

export interface RenderedFile {
  /** Relative to the project, with forward slashes. */
  path: string;
  content: string;
  /** A user's file is written once, if it is absent. */
  owner: "tfsmith" | "user";
}

/** The module that the Go in `templates/` is written for. */
export const TEMPLATE_MODULE = "terraform-provider-template";

const TEMPLATES = new URL("templates/", PACKAGE);
const compiled = new Map<string, ejs.TemplateFunction>();

export function readTemplate(path: string): string {
  return readFileSync(new URL(path, TEMPLATES), "utf8").replaceAll("\r\n", "\n");
}

/** The files below a folder of the templates, as paths within it. */
export function listTemplates(folder: string): string[] {
  return readdirSync(new URL(folder, TEMPLATES), { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory()
      ? listTemplates(`${folder}${entry.name}/`).map((path) => `${entry.name}/${path}`)
      : [entry.name],
  );
}

/** Fills in a template of `templates/project`. The values are escaped already, for the template's own language. */
export function fill(name: string, values: object): string {
  let template = compiled.get(name);
  if (!template) {
    template = ejs.compile(readTemplate(`project/${name}.ejs`), {
      strict: true,
      localsName: "it",
      compileDebug: false,
    });
    compiled.set(name, template);
  }
  return template(values);
}
