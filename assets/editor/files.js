// Files and the clipboard. Python reads and writes the formats; bytes travel as base64.

function base64Of(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
    reader.onerror = () => reject(new Error(`${file.name}: The browser could not read it.`));
    reader.readAsDataURL(file);
  });
}

function bytesOf(base64) {
  return Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
}

function offerDownload(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function copyText(textarea) {
  // Browsers offer the clipboard API only on localhost and HTTPS.
  if (navigator.clipboard) return navigator.clipboard.writeText(textarea.value);
  textarea.select();
  document.execCommand("copy");
}
