// Calls to the study's API, as the signed-in member.

const TIMEOUT_MS = 25000;

export class ApiError extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }

  // The server understood and said no, so sending it again would not help.
  get isFinal() {
    return this.status === 400 || this.status === 404 || this.status === 409;
  }
}

export function apiAt(base) {
  return async function call(method, path, body) {
    // Read each time, because signing in again in another tab changes it.
    const csrfToken = document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] ?? "";
    let response, data;
    try {
      response = await fetch(base + path, {
        method,
        body: JSON.stringify(body ?? {}),
        headers: { "Content-Type": "application/json", "X-CSRFToken": csrfToken },
        keepalive: true,
        signal: AbortSignal.timeout(TIMEOUT_MS),
      });
      data = response.status === 204 ? null : await response.json();
    } catch {
      throw new ApiError("The server is not answering.", 0);
    }
    if (response.status === 401) throw new ApiError("You are signed out. Reload this page to sign in again.", 401);
    if (!response.ok) throw new ApiError(data.error?.message ?? response.statusText, response.status);
    return data;
  };
}
