document.addEventListener("focusin", ({ target }) => {
  if (target.id !== "login") return;
  document.body.append(Object.assign(document.createElement("iframe"), { src: chrome.runtime.getURL("menu.html") }));
});
