// For `moai-host --web`.

/** Reloads the page when the server says that a file has been saved. */
export async function reloadOnChange(url) {
  for (;;) {
    const response = await fetch(url, { cache: "no-store" }).catch(() => null);
    if (response?.status === 205) return location.reload();
    if (!response?.ok) await new Promise((resolve) => setTimeout(resolve, 1000));
  }
}
