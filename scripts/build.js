// `npm run build`. npm also runs it before it packs or links the package, when a clone may have no dependencies yet.
import { compile, installDependencies, packageBin, runScript, step } from "./setup/checkout.js";

await runScript(() => {
  installDependencies();
  compile({ always: true });
  step(process.execPath, [packageBin("typescript", "tsc")]);
  return 0;
});
