"""What the web app says is stored is in IndexedDB, on a full device and when the connection drops."""

from benchmarks.web.app import choose, tap, until_ready
from benchmarks.web.workers import workers
from tests.record.made_up import add_match, backup
from tests.web.test_phones import says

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
[[len(match.replay(n).times) for n in match.clips()] for match in store.matches(given)], len(store._shelf.lost())"""


def import_four(device, store, tmp_path, name):
    for day in range(1, 5):
        add_match(store, (name, "Sam"), day)
    (tmp_path / "all.spit").write_bytes(backup(store))
    tap(device.page, "Storage")
    choose(device.page, "Import matches", tmp_path / "all.spit")


def test_a_full_device_keeps_the_matches_and_says_that_their_replays_are_left_out(device, store, tmp_path):
    workers(device.page)["referee"].evaluate(NO_ROOM_FOR_CLIPS)
    import_four(device, store, tmp_path, "Full")
    says(device.page, "8 replays were left out")
    says(device.page, "Imported in part")
    workers(device.page)["referee"].evaluate("void mend()")
    assert device.python(REPLAYS, "Full") == [[[]] * 4, 0]


def test_closing_the_page_at_imported_loses_nothing_though_the_connection_dropped(device, store, tmp_path):
    workers(device.page)["referee"].evaluate(DROP, 1)
    device.page.evaluate(CLOSE_AT_IMPORTED)
    import_four(device, store, tmp_path, "Closed")
    device.page.wait_for_url("about:blank")
    device.open()
    frames = [[len(match.replay(call).times) for call in (1, 2)] for match in store.matches()]
    assert device.python(REPLAYS, "Closed") == [frames, 0]


def test_a_connection_that_cannot_be_had_again_offers_a_reload(device, store, tmp_path):
    workers(device.page)["referee"].evaluate(DROP, 1e9)
    import_four(device, store, tmp_path, "Dropped")
    says(device.page, "Not stored")
    tap(device.page, "Close", "Export all matches")  # what is in memory can still be rescued
    says(device.page, "Share or save")
    device.page.keyboard.press("Escape")
    with device.page.expect_navigation():
        device.page.get_by_role("button", name="Reload").click()
    until_ready(device.page)
    assert device.python(REPLAYS, "Dropped") == [[], 0]
