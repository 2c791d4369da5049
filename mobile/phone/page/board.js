// Shows the news. Names and calls are only ever set as text.
const $ = (selector) => document.querySelector(selector);
let bannerTimer;
let listed;

function fill(box, headline, detail) {
  box.querySelector("strong").textContent = headline;
  box.querySelector("span").textContent = detail;
}

export function showStatus(status) {
  $("#status").dataset.tone = status.tone;
  fill($("#status"), status.headline, status.detail);
}

export function show(news) {
  showStatus(news.status);
  $("#score").hidden = $("#challenge").disabled = !news.players;
  $("#round").textContent = news.title ?? "";
  news.players?.forEach((player, seat) => {
    const box = document.querySelectorAll("#score div")[seat];
    box.querySelector("bdi").textContent = player.name;
    box.querySelector("strong").textContent = player.estimate
      ? `About ${player.cards}`
      : `${player.cards} card${player.cards === 1 ? "" : "s"}`;
  });
  if (JSON.stringify(news.calls) !== listed) $("#calls").replaceChildren(...news.calls.map(entry).reverse());
  listed = JSON.stringify(news.calls);
}

function entry(call) {
  const item = document.createElement("li");
  item.append(call.text);
  if (call.said) item.dataset.kind = call.said.kind;
  if (call.has_replay) {
    const button = item.appendChild(document.createElement("button"));
    button.textContent = "Replay";
    button.onclick = () => openReplay(call.number);
  }
  return item;
}

export function showBanner(said) {
  const banner = $("#banner");
  banner.dataset.kind = said.kind;
  for (const half of banner.children) fill(half, said.headline, said.detail);
  banner.hidden = false;
  clearTimeout(bannerTimer);
  bannerTimer = setTimeout(() => (banner.hidden = true), said.detail ? 1500 + said.detail.length * 60 : 1200);
}

export function openReplay(call) {
  $("#replay iframe").src = `replay/${call}`;
  $("#replay").hidden = false;
}

$("#close-replay").onclick = () => {
  $("#replay").hidden = true;
  $("#replay iframe").removeAttribute("src");
};
