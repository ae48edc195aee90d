import { pruneProviders } from "../support/provider.js";

// The real servers are fetched by the tests that start them, so that a machine that cannot have one runs the rest.
export default async function setup() {
  // It needs dist/, which may not have been built when this file is loaded.
  const { putOnPath } = await import("../../scripts/setup/tools.js");
  await putOnPath("terraform");
  await putOnPath("tofu");
  await pruneProviders();
}
