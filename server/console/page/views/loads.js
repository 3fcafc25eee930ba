import { byId } from "../dom.js";
import { FileLoad } from "./file_load.js";

/** @import { Client } from "../client/client.js" */

const chooser = byId("file-chooser", HTMLInputElement);

export function chooseFiles() {
  chooser.click();
}

/**
 * Loads the files that are dropped or chosen. They go one at a time, so that each meets the tables
 * of those before it, and queries still get one of the browser's few connections.
 * @param {Client} client
 * @param {() => void} onLoaded
 */
export function start(client, onLoaded) {
  let lastInQueue = Promise.resolve();
  /** @param {Iterable<File>} files */
  const enqueue = (files) => {
    for (const file of files) {
      const load = new FileLoad(client, file);
      byId("loads", HTMLElement).append(load.item);
      lastInQueue = lastInQueue.then(async () => {
        if (await load.run()) {
          onLoaded();
        }
      });
    }
    scrollTo(0, 0);
  };

  byId("load", HTMLButtonElement).addEventListener("click", chooseFiles);
  chooser.addEventListener("change", () => {
    enqueue(chooser.files ?? []);
    // Or the same file could not be chosen twice.
    chooser.value = "";
  });

  // The veil covers the page while files are over it, so to leave the veil is to leave the page.
  const veil = byId("drop-veil", HTMLElement);
  veil.addEventListener("dragleave", () => (veil.hidden = true));
  /** @param {DragEvent} event */
  const invite = (event) => {
    if (event.dataTransfer?.types.includes("Files")) {
      event.preventDefault();
      veil.hidden = false;
    }
  };
  addEventListener("dragenter", invite);
  addEventListener("dragover", invite);
  addEventListener("drop", (event) => {
    veil.hidden = true;
    if (event.dataTransfer?.types.includes("Files")) {
      event.preventDefault();
      enqueue(event.dataTransfer.files);
    }
  });
}
