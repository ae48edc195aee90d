import type { ProviderModel } from "../model/provider-model.js";
import type { RenderedFile } from "./templates.js";

export function mockFiles(_model: ProviderModel): RenderedFile[] {
  return [];
}
