// Tells a browser that cannot run the page so. It is no module, and in the oldest syntax, so that
// every browser runs it. These functions came with Safari 15.4, Chrome 98 and Firefox 104.

if (!("structuredClone" in window && "HTMLDialogElement" in window && "findLast" in []))
  document.documentElement.className = "too-old";
