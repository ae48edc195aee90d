import { putOnPath } from "../../scripts/setup/tools.js";
import { pruneProviders } from "../support/provider.js";

// The real servers are fetched by the tests that start them, so that a machine that cannot have one runs the rest.
export default async function setup() {
  await putOnPath("terraform");
  await putOnPath("tofu");
  await pruneProviders();
}
