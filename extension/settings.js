// Where the service listens and its token: as `smallprint extension` wrote them, or as typed into the popup.

export const DEFAULT_PORT = 7725;

function written() {
  return fetch("smallprint-pairing.json").then(
    (response) => response.text(),
    () => "{}",
  );
}

export async function pairing() {
  const [file, { typed }] = await Promise.all([written(), chrome.storage.local.get("typed")]);
  // What was typed holds until the folder is written again with other values.
  return { port: DEFAULT_PORT, token: "", ...(typed?.over === file ? typed : JSON.parse(file)) };
}

export async function pair(port, token) {
  await chrome.storage.local.set({ typed: { port, token, over: await written() } });
}
