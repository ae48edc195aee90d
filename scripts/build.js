// `npm run build`. npm also runs it before it packs or links the package, when a clone may have no dependencies yet.
import { compile, installDependencies, packageBin, runScript, SetupError, step } from "./setup/checkout.js";

await runScript(() => {
  // npm 10 and 11 prepare a git URL's clone with --global still set, and so link to a folder that they then delete.
  if (process.env._PACOTE_NO_PREPARE_ && process.env.npm_config_global === "true") {
    throw new SetupError('This npm cannot install a git URL globally. Run "npm pack URL", and install that tarball.');
  }
  installDependencies();
  compile({ always: true });
  step(process.execPath, [packageBin("typescript", "tsc")]);
  return 0;
});
