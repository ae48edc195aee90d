// Preloaded to report each file of the bundle that is loaded.
process.on("exit", () => console.error(JSON.stringify(Object.keys(require.cache).filter((one) => one !== __filename))));
