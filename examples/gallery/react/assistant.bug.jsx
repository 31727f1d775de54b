import { useState } from 'react'

export default function Assistant() {
  const [topic, setTopic] = useState('Tides')
  const [answer, setAnswer] = useState('')
  const [isAsked, setIsAsked] = useState(false)

  function open(name) {
    setTopic(name)
    setAnswer('')
    setIsAsked(false)
  }

  async function ask() {
    setIsAsked(true)
    const response = await fetch(`/api/conversations/${topic}`, { method: 'POST' })
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader()
    for (;;) {
      const { done, value } = await reader.read()
      if (done) return
      setAnswer((text) => text + value)
    }
  }

  return (
    <>
      {['Tides', 'Bread'].map((name) => (
        <button key={name} onClick={() => open(name)}>
          {name}
        </button>
      ))}
      <p>
        About {topic}: {answer || 'nothing yet'}
      </p>
      {!isAsked && <button onClick={ask}>Explain</button>}
    </>
  )
}
