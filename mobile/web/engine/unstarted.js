// If the page's own modules fail, nothing else is there to say so. This is a plain script that old browsers can read.
addEventListener(
  "error",
  (event) => {
    const script = event.target instanceof HTMLScriptElement;
    if (document.querySelector(".app > *, .splash") || !(script || event.message)) return;
    const add = (/** @type {Element} */ parent, /** @type {string} */ tag, className = "", textContent = "") =>
      parent.appendChild(Object.assign(document.createElement(tag), { className, textContent }));
    const splash = add(document.body, "main", "splash");
    const advice = script
      ? "Check the connection, and start again. If that does not help, close the app and open it again."
      : "It needs iOS 16.4 or later with Lockdown Mode off for this site, or a Chrome, Edge or Firefox from 2024 or later.";
    add(splash, "h1", "", script ? "The app could not be downloaded" : "This browser cannot run the app");
    add(splash, "p", "", advice).setAttribute("role", "alert");
    const again = add(splash, "button", "button", "Start again");
    again.setAttribute("data-look", "primary");
    again.addEventListener("click", () => location.reload());
    add(splash, "p", "detail", `For a bug report: ${event.message || "a script did not load"}. ${navigator.userAgent}`);
    performance.mark("crashed");
  },
  true,
);
