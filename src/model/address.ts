import type { ProviderModel } from "./provider-model.js";

type Published = Pick<ProviderModel, "name" | "namespace" | "publish">;

/** The provider's full addresses. With no host of its own it has one in each CLI's default registry. */
export function addressesOf({ name, namespace, publish }: Published): string[] {
  const hosts = publish.registry ? [publish.registry] : ["registry.terraform.io", "registry.opentofu.org"];
  return hosts.map((host) => `${host}/${namespace}/${name}`);
}

export function addressOf(model: Published): string {
  return addressesOf(model)[0] as string;
}
