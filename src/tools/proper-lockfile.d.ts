// The package ships no types, and this is all that tfsmith uses of it.
declare module "proper-lockfile" {
  interface LockOptions {
    realpath: boolean;
    stale: number;
    retries: { retries: number; factor: number; minTimeout: number };
  }
  const lockfile: { lock(path: string, options: LockOptions): Promise<() => Promise<void>> };
  export default lockfile;
}
