"""What is imposed on the web app's storage, and how its replays are counted afterwards."""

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
