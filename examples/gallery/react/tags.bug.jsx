import { useState } from 'react'
import { api } from '../api.js'

export default function Tags() {
  const [tags, setTags] = useState([])
  const [offered, setOffered] = useState(['urgent', 'home'])
  const [problem, setProblem] = useState('')

  async function add(name) {
    setOffered(offered.filter((other) => other !== name))
    try {
      const saved = await api('/tags', { method: 'POST', body: { name } })
      setTags([...tags, saved])
    } catch (error) {
      setProblem(error.message)
    }
  }

  return (
    <>
      {offered.map((name) => (
        <button key={name} onClick={() => add(name)}>
          Add {name}
        </button>
      ))}
      <p>Tags: {tags.length}</p>
      <ul>
        {tags.map(({ name }) => (
          <li key={name}>{name}</li>
        ))}
      </ul>
      <p role="alert">{problem}</p>
    </>
  )
}
