// What a project has, beyond the mock, to show that each resource works: recordings, and the results of live tests.
import type { ResourceEvidence } from "../report/inspection.js";
import type { Lock } from "../write/index.js";
import { readLiveResults } from "../write/live-results.js";
import { recordingsIn, testsIn } from "./recordings.js";

/** By a resource's name. One that has only the mock is absent. */
export function evidenceIn(dir: string, lock: Lock): Map<string, ResourceEvidence> {
  const recordings = new Map(recordingsIn(dir, lock).flatMap((one) => (one.isBeta ? [] : [[one.resource, one]])));
  const results = readLiveResults(dir);
  return new Map(
    testsIn(dir, lock, "").flatMap(({ resource, fingerprint }): [string, ResourceEvidence][] => {
      const [recording, result] = [recordings.get(resource), results.get(resource)];
      if (!recording && !result) return [];
      const live = result && {
        status: result.status,
        date: result.date,
        stale: result.fingerprint !== fingerprint || undefined,
      };
      const stale = recording?.isStale || undefined;
      // A recording is of a live pass too, and anyone can replay it.
      const isLive = live?.status === "passed" && !live.stale && (!recording || stale);
      return [[resource, { evidence: isLive ? "live" : recording ? "recording" : "mock", stale, live }]];
    }),
  );
}
