// The least that any recorder must do: time each call, keep its argument, and hand the notes to a worker. For a
// request also: see its headers and its body come, and read its Resource Timing. No cause, write or line is known.
const { performance, fetch } = window
const worker = new Worker(URL.createObjectURL(new Blob(['onmessage = () => postMessage(0)'])))
const observer = new PerformanceObserver(() => {})
observer.observe({ type: 'resource' })
let notes = []

function note(...all) {
  if (notes.push([performance.now(), ...all]) > 1) return
  setTimeout(() => {
    worker.postMessage(notes)
    notes = []
  }, 250)
}

window.fetch = async (url, init) => {
  note(url)
  const response = await fetch(url, init)
  note(response.status, response.headers.get('content-length'))
  return response
}

for (const reader of ['json', 'arrayBuffer']) {
  const read = Response.prototype[reader]
  Response.prototype[reader] = async function () {
    const body = await read.call(this)
    note(
      observer
        .takeRecords()
        .map(({ fetchStart, requestStart, responseStart }) => [fetchStart, requestStart, responseStart]),
    )
    return body
  }
}

export function around(name, call) {
  note(name)
  const result = call()
  note(name)
  return result
}
