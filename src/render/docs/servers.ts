import type { OtherServer, ProviderModel } from "../../model/provider-model.js";
import { markdownCode } from "../escape.js";

/** What a server's argument is for, in Markdown. */
export function serverDoc({ routes }: ProviderModel, { setting, url, beside = "" }: OtherServer): string {
  const calls = routes.filter(({ server }) => server === setting);
  const [first] = calls.map(({ method, path }) => markdownCode(`${method} ${path}`));
  const subject = calls.length > 1 ? `${calls.length} calls, such as ${first}` : first;
  const byDefault = !url
    ? "It has no default."
    : !url.startsWith("/")
      ? `Defaults to ${markdownCode(url)}, unless \`endpoint\` is set.`
      : url === (beside || "/")
        ? "Defaults to `endpoint`."
        : `Defaults to ${markdownCode(url)} on the host of \`endpoint\`.`;
  return `Base URL of ${subject}. ${byDefault}`;
}
