import { useRef, useState } from 'react'
import { api } from '../api.js'

export default function Vote() {
  const [votes, setVotes] = useState(0)
  const [problem, setProblem] = useState('')
  const isBusy = useRef(false)

  async function vote() {
    if (isBusy.current) return
    isBusy.current = true
    try {
      await api('/votes', { method: 'POST' })
      setVotes(votes + 1)
    } catch (error) {
      setProblem(error.message)
    } finally {
      isBusy.current = false
    }
  }

  return (
    <>
      <button onClick={vote}>Vote</button>
      <p>Votes: {votes}</p>
      <p role="alert">{problem}</p>
    </>
  )
}
