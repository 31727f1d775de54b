// An app with nothing in it but the logger. `?options=` holds the logger's options, as JSON.
import { reactive } from 'vue'
import { Pipeline } from '../../../../src/cpu/pipeline'
import { startLogger } from '../../../../src/logging/client'

const client = startLogger(JSON.parse(new URLSearchParams(location.search).get('options') ?? '{}'))
client.subscribe((status) => (window.latestStatus = status))

/** Emits `count` instructions of two events each. `padding` is random text, so that nothing is shared. */
function work(name, count, padding = 0) {
  for (let number = 0; number < count; number++) {
    const subject = { instructionId: `${name}-${number}`, instructionType: name }
    let text = ''
    while (text.length < padding) text += Math.random().toString(36).slice(2)
    client.collector.emit({ ...subject, eventType: 'instruction.created', payload: { payload: text } })
    client.collector.emit({ ...subject, eventType: 'instruction.committed' })
  }
}

Object.assign(window, { client, work, reactive, Pipeline, startLogger })
