// What the checkout's own scripts use too, as dist/tools.js.
export { cacheFolder, fillOnce } from "./cache.js";
export { GO, HOST, TOFU } from "./catalog.js";
export { cachedTool, fetchTool } from "./fetch.js";
export { putFirstOnPath, suitableOnPath } from "./path.js";
