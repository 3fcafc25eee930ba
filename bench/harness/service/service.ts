import path from "node:path";

import { Winnow } from "../engines/winnow";
import { WinnowServer } from "../engines/winnow_server";
import { measureCancels } from "./cancels";
import { measureCrowd, measureLookUpsUnderScans, measureSlowReader } from "./crowds";

/** How Winnow alone serves clients that get in each other's way. */
export async function measureService(inputFile: string, folder: string): Promise<string> {
  const dataFolder = path.join(folder, "winnow");
  const loader = await Winnow.open(dataFolder);
  await loader.load(inputFile);
  await loader.close();

  // A new process, and the stream first, so that no cache is full yet to hide what it takes.
  const server = await WinnowServer.start(dataFolder);
  const findings = [
    await measureSlowReader(server),
    await measureCrowd(server, folder),
    await measureLookUpsUnderScans(server),
    await measureCancels(server),
  ];
  await server.stop();
  return findings.join("\n\n");
}
