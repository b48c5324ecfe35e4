document.querySelector("#login")?.addEventListener("focus", () => {
  document.body.append(Object.assign(document.createElement("iframe"), { src: chrome.runtime.getURL("menu.html") }));
});
