import { useState } from 'react'
import { api } from '../api.js'

export default function Notifications() {
  const [unread, setUnread] = useState(['invoice', 'mention', 'reminder'])
  const [dismissing, setDismissing] = useState([])
  const [problem, setProblem] = useState('')

  async function dismiss(id) {
    if (dismissing.includes(id)) return
    setDismissing((ids) => [...ids, id])
    try {
      await api(`/notifications/${id}`, { method: 'DELETE' })
      setUnread((ids) => ids.filter((other) => other !== id))
    } catch (error) {
      setProblem(error.message)
    } finally {
      setDismissing((ids) => ids.filter((other) => other !== id))
    }
  }

  return (
    <>
      <p>{unread.length} unread</p>
      {unread.map((id) => (
        <p key={id}>
          <button onClick={() => dismiss(id)}>Dismiss the {id}</button>
        </p>
      ))}
      <p role="alert">{problem}</p>
    </>
  )
}
