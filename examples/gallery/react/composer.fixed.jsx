import { useState } from 'react'
import { api } from '../api.js'

export default function Composer() {
  const [draft, setDraft] = useState('')
  const [sent, setSent] = useState([])
  const [isSending, setIsSending] = useState(false)
  const [problem, setProblem] = useState('')

  async function send(event) {
    event.preventDefault()
    setIsSending(true)
    setDraft('')
    try {
      const message = await api('/messages', { method: 'POST', body: { text: draft } })
      setSent((earlier) => [...earlier, message.text])
    } catch (error) {
      setProblem(`“${draft}” was not sent: ${error.message}`)
    } finally {
      setIsSending(false)
    }
  }

  return (
    <form onSubmit={send}>
      <p>Sent: {sent.join(', ')}</p>
      <label>
        Message <input value={draft} onChange={(event) => setDraft(event.target.value)} />
      </label>
      <button disabled={isSending}>Send</button>
      <p role="alert">{problem}</p>
    </form>
  )
}
