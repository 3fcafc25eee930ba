import { Winnow } from "../../engines/winnow";
import { copyOfAccessLogs, type Run } from "../run";
import { measureCancels } from "./cancels";
import { measureCrowd, measureLookupsUnderScans, measureSlowReader } from "./crowds";

/** How Winnow alone serves clients that get in each other's way. */
export async function measureService(run: Run): Promise<void> {
  using copy = await copyOfAccessLogs(run, "winnow");
  await using winnow = await Winnow.open(copy.folder);

  // The stream comes first, so that no cache is full yet to hide what it takes.
  await measureSlowReader(run, winnow);
  await measureCrowd(run, winnow);
  await measureLookupsUnderScans(run, winnow);
  await measureCancels(run.findings, winnow);
}
