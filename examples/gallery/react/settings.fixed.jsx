import { useEffect, useState } from 'react'
import { api } from '../api.js'

export default function Settings() {
  const [name, setName] = useState('')
  const [status, setStatus] = useState('Loading…')

  useEffect(() => {
    let isCurrent = true
    api('/settings').then(
      (saved) => {
        if (!isCurrent) return
        setName((typed) => typed || saved.name)
        setStatus('Loaded')
      },
      (error) => setStatus(error.message),
    )
    return () => void (isCurrent = false)
  }, [])

  return (
    <>
      <label>
        Display name <input value={name} onChange={(event) => setName(event.target.value)} />
      </label>
      <p>{status}</p>
    </>
  )
}
