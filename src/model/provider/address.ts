import type { ProviderModel } from "../provider-model.js";

type Published = Pick<ProviderModel, "name" | "namespace" | "publish" | "isBeta">;

/** The name that it is published under. A beta provider's types keep the stable one's prefix. */
export function packageOf({ name, isBeta }: Pick<Published, "name" | "isBeta">): string {
  return isBeta ? `${name}-beta` : name;
}

/** The provider's full addresses. With no host of its own it has one in each CLI's default registry. */
export function addressesOf(model: Published): string[] {
  const { namespace, publish } = model;
  const hosts = publish.registry ? [publish.registry] : ["registry.terraform.io", "registry.opentofu.org"];
  return hosts.map((host) => `${host}/${namespace}/${packageOf(model)}`);
}

export function addressOf(model: Published): string {
  return addressesOf(model)[0] as string;
}
