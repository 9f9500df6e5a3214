// What outlives a reload, until the tab is closed. A browser may forbid storage, and the page works without it.

export function recall(name) {
  try {
    return sessionStorage.getItem(`docnmt.${name}`) ?? "";
  } catch {
    return "";
  }
}

export function remember(name, value) {
  try {
    sessionStorage.setItem(`docnmt.${name}`, value);
  } catch {
    // It is only a convenience.
  }
}
