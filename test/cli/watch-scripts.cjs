// Preloaded to report each file of the bundle that is loaded, and whether V8 took its bytecode.
const { basename } = require("node:path");
const vm = require("node:vm");

const scripts = [];
vm.Script = class extends vm.Script {
  constructor(source, options) {
    super(source, options);
    const isPrecompiled = this.cachedDataRejected === false;
    scripts.push({ name: basename(options.filename), length: source.length, isPrecompiled });
  }
};
process.on("exit", () => console.error(JSON.stringify(scripts)));
