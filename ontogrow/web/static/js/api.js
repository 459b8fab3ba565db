// Calls to the JSON API. A failure is an Error with a message for the curator, and a `status`.

/** A path with those of the parameters that have a value. */
export function address(path, parameters = {}) {
  const given = Object.entries(parameters).filter(([, value]) => value != null && value !== "");
  return given.length ? `${path}?${new URLSearchParams(given)}`.replaceAll("%3A", ":") : path;
}

const failure = (message, status) => Object.assign(new Error(message), { status });

export async function request(path, body) {
  const options = body && {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body),
  };
  const reply = await fetch(`/api/${path}`, options).catch(() => {
    throw failure("The server does not answer. Is “ontogrow serve” still running?", 0);
  });
  if (reply.ok) return reply;
  const { detail } = await reply.json().catch(() => ({}));
  throw failure(
    detail ?? `The server failed (${reply.status}). Its terminal says why.`,
    reply.status,
  );
}

export const get = async (path, parameters) => (await request(address(path, parameters))).json();

export const post = async (path, body) => (await request(path, body)).json();

/** A `get` whose promise never settles once a newer call has been made. */
export function latest() {
  let calls = 0;
  return (...call) => {
    const turn = ++calls;
    return new Promise((resolve, reject) =>
      get(...call).then(
        (value) => turn === calls && resolve(value),
        (error) => turn === calls && reject(error),
      ),
    );
  };
}
