"""What is imposed on the web app's storage, and how its replays are counted afterwards."""

from tests.phone.pages import until

CLOSE_AT_IMPORTED = """() => new MutationObserver(() => {
  if (document.querySelector(".sheet")?.innerText.includes("Imported")) location.replace("about:blank");
}).observe(document.body, { subtree: true, childList: true, characterData: true })"""
NO_ROOM_FOR_CLIPS = """() => {
  const put = IDBObjectStore.prototype.put;
  IDBObjectStore.prototype.put = function (value, key) {
    if (value instanceof Blob) throw new DOMException("", "QuotaExceededError");
    return put.call(this, value, key);
  };
  self.mend = () => (IDBObjectStore.prototype.put = put);
}"""
DROP = """(times) => {
  const transaction = IDBDatabase.prototype.transaction;
  IDBDatabase.prototype.transaction = function (...how) {
    if (times-- > 0) this.close();
    return transaction.apply(this, how);
  };
}"""
REPLAYS = """
store = driver.desk.store
frames = [[len(match.footage(n).clip.times) for n in match.clips()] for match in store.matches(given)]
frames, len(store.shelf.lost())"""
_IS_REFUSED = """() => new Promise((resolve) => {
  const opening = indexedDB.open("probe");
  opening.onupgradeneeded = () => opening.result.createObjectStore("probe");
  opening.onerror = () => resolve(true);
  opening.onsuccess = () => {
    const writing = opening.result.transaction("probe", "readwrite");
    writing.objectStore("probe").put(1, 1);
    writing.oncomplete = () => setTimeout(resolve, 1000, false);
    writing.onabort = () => resolve(true);
    opening.result.close();
  };
})"""


def until_refused(page):
    """Chromium goes by the room that it last found, for up to 30 s."""
    until(page, lambda: page.evaluate(_IS_REFUSED))
