import { useState } from 'react'
import { api } from '../api.js'

export default function Briefing() {
  const [parts, setParts] = useState([])

  async function load() {
    const [weather, agenda, news] = await Promise.all([api('/weather'), api('/agenda'), api('/news')])
    setParts([weather, agenda, news])
  }

  return (
    <>
      <button onClick={load}>Brief me</button>
      <ul>
        {parts.map(({ text }) => (
          <li key={text}>{text}</li>
        ))}
      </ul>
    </>
  )
}
