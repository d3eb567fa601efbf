// Runs one of the host's long tasks, with its file in or out and a progress bar.

import { FedpsError } from "./messages.js";
import { fill, h, host, t } from "./ui.js";

/** @import {Tasks} from "./controls.js" */

const UPLOAD_BYTES = 2 * 1024 * 1024;
const POLL_MS = 100;

/**
 * @template {keyof Tasks} K
 * @param {K} kind
 * @param {Tasks[K]["fields"]} fields
 * @param {{status?: Element, upload?: Blob, saveAs?: string}} [options] `status` shows the bar.
 * @returns {Promise<Tasks[K]["result"]>}
 */
export async function runTask(kind, fields, { status, upload, saveAs } = {}) {
  const bar = h("progress", { ariaLabel: t("working") });
  if (status) fill(status, bar);
  let job = "";
  try {
    ({ job } = await host("jobs.open", {}));
    for (let start = 0; upload && start < upload.size; start += UPLOAD_BYTES) {
      await host("jobs.upload", {
        job,
        data: await toBase64(upload.slice(start, start + UPLOAD_BYTES)),
      });
    }
    await host("jobs.start", { job, task: { kind, ...fields } });
    const result = await follow(job, bar);
    if (saveAs) await save(job, saveAs);
    return result;
  } finally {
    bar.remove();
    if (job) host("jobs.close", { job }).catch(() => {});
  }
}

/**
 * @param {string} job
 * @param {HTMLProgressElement} bar
 */
async function follow(job, bar) {
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    const { done, total, result, error } = await host("jobs.progress", { job });
    if (error) throw new FedpsError(error);
    if (result) return result;
    if (total) bar.value = done / total;
  }
}

/**
 * @param {string} job
 * @param {string} name
 */
async function save(job, name) {
  const parts = [];
  for (let offset = 0; ;) {
    const text = atob((await host("jobs.download", { job, offset })).data);
    if (!text) break;
    const bytes = new Uint8Array(text.length);
    for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
    parts.push(new Blob([bytes]));
    offset += bytes.length;
  }
  // The address lasts as long as the page: the browser may still be asking where to save.
  const href = URL.createObjectURL(new Blob(parts, { type: "application/octet-stream" }));
  h("a", { href, download: name }).click();
}

/**
 * @param {Blob} blob
 * @returns {Promise<string>}
 */
function toBase64(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1]);
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}
