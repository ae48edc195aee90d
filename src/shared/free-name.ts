type IsTaken = (name: string) => boolean;

/** The first wish that is free. Each should say more than the one before, since all that is then left is "other". */
export function freeName(wishes: readonly string[], isTaken: IsTaken, released?: ReadonlySet<string>): string {
  // Earlier releases told namesakes apart by a number, and what they published stays.
  const earlier = released && numberedName(wishes[0] ?? "", isTaken);
  if (earlier && released.has(earlier)) return earlier;
  return wishes.find((wish) => !isTaken(wish)) ?? freeName([`other_${wishes.at(-1)}`], isTaken);
}

/** The first of `wanted`, `wanted_2`, `wanted_3` and so on that is free. It is for names that no configuration holds. */
export function numberedName(wanted: string, isTaken: IsTaken): string {
  let name = wanted;
  for (let count = 2; isTaken(name); count++) name = `${wanted}_${count}`;
  return name;
}
