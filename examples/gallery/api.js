/** The pages' own wrapper around `fetch`, as most apps have one. */
export async function api(path, { body, ...options } = {}) {
  const response = await fetch(`/api${path}`, {
    ...options,
    ...(body && {
      body: JSON.stringify(body),
      headers: { 'Content-Type': 'application/json', ...options.headers },
    }),
  })
  const answer = await response.json()
  if (!response.ok) throw new Error(answer.message)
  return answer
}
