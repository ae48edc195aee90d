export { type FakeApi, startFakeApi } from "./fake-api/server.js";
export { type Answer, type ApiTable, type Handler, type ObjectRow, Refusal, type Request } from "./fake-api/table.js";
export { type Fault, type FaultProxy, startFaultProxy } from "./fault-proxy.js";
export { exact, type Fields, type Json } from "./json.js";
export { buildProvider, compileProvider, generateProject, type Provider, tfsmith } from "./provider.js";
export { scratchFolder } from "./scratch.js";
export { CLIS, type Cli, Workspace } from "./workspace.js";
