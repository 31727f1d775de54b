import { useRef, useState } from 'react'

export default function Assistant() {
  const [topic, setTopic] = useState('Tides')
  const [answer, setAnswer] = useState('')
  const [isAsked, setIsAsked] = useState(false)
  const opened = useRef(0)

  function open(name) {
    opened.current++
    setTopic(name)
    setAnswer('')
    setIsAsked(false)
  }

  async function ask() {
    const conversation = opened.current
    setIsAsked(true)
    const response = await fetch(`/api/conversations/${topic}`, { method: 'POST' })
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader()
    for (;;) {
      const { done, value } = await reader.read()
      if (done) return
      if (conversation !== opened.current) return reader.cancel()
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
