// The two dialogs that bring posts in.
import { call } from "./server.js";

const BATCH_FILES = 100;
const BATCH_BYTES = 30e6;
const LARGEST_PICTURE = 200e6;

function* batches(files) {
  let batch = [];
  let bytes = 0;
  for (const file of files) {
    if (batch.length === BATCH_FILES || (batch.length && bytes + file.size > BATCH_BYTES)) {
      yield batch;
      [batch, bytes] = [[], 0];
    }
    batch.push(file);
    bytes += file.size;
  }
  if (batch.length) yield batch;
}

async function loadTable(form, say) {
  const { folder, files: loose } = form.elements;
  const files = [...folder.files, ...loose.files].filter((file) => file.size <= LARGEST_PICTURE && !file.name.startsWith("."));
  const keys = [];
  for (const batch of batches(files)) {
    say(`Uploading pictures: ${keys.length.toLocaleString("en")} of ${files.length.toLocaleString("en")}`);
    const body = new FormData();
    for (const file of batch) body.append("image", file, file.name.replace(/["\r\n]/g, "_"));
    keys.push(...await call("POST", "pictures", { body }));
  }
  say("Reading the table");
  const body = new FormData(form);
  body.delete("folder");
  body.delete("files");
  const paths = Object.fromEntries(files.map((file, place) => [file.webkitRelativePath || file.name, keys[place]]));
  body.append("pictures", new Blob([JSON.stringify(paths)]), "pictures.json");
  return call("POST", "queues", { body });
}

function checkOne(form, say) {
  say("Checking");
  return call("POST", "posts", { body: new FormData(form) });
}

export function setUpLoading(loaded) {
  for (const [id, send] of [["single", checkOne], ["table", loadTable]]) {
    const dialog = byId(id);
    const [form, outcome, button] = ["form", ".outcome", ".primary"].map((part) => dialog.querySelector(part));
    byId(`open-${id}`).onclick = () => dialog.showModal();
    form.onsubmit = async (event) => {
      if (event.submitter?.formMethod === "dialog") return;
      event.preventDefault();
      const label = button.textContent;
      [button.disabled, outcome.textContent] = [true, ""];
      try {
        const answer = await send(form, (words) => { button.textContent = words; });
        form.reset();
        dialog.close();
        loaded(answer);
      } catch (error) {
        outcome.textContent = error.message;
      }
      [button.disabled, button.textContent] = [false, label];
    };
  }

  function take(event, files) {
    if (!files.length || byId("table").open) return;
    event.preventDefault();
    const isTable = /\.(csv|tsv|txt|xlsx?|ods|jsonl?|parquet)$/i.test(files[0].name);
    const dialog = byId(isTable ? "table" : "single");
    dialog.showModal();
    dialog.querySelector("input").files = files;
    dialog.querySelector("textarea")?.focus();
  }
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => take(event, event.dataTransfer.files));
  addEventListener("paste", (event) => event.clipboardData.getData("text") || take(event, event.clipboardData.files));
}
