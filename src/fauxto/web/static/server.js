// Calls to the review's API. A refusal is thrown with the server's own words.
export async function call(method, path, { query = {}, body } = {}) {
  const given = Object.entries(query).filter(([, value]) => value !== "" && value !== undefined);
  const json = body && !(body instanceof FormData);
  let response;
  try {
    response = await fetch(`v1/review/${path}?${new URLSearchParams(given)}`, {
      method,
      body: json ? JSON.stringify(body) : body,
      headers: json ? { "Content-Type": "application/json" } : {},
    });
  } catch {
    throw new Error("The server doesn't answer. Is `fauxto serve` still running?");
  }
  const answer = await response.json().catch(() => null);
  if (!response.ok) throw new Error(answer?.detail ?? `The server answers ${response.status}.`);
  return answer;
}
