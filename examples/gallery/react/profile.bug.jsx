import { useEffect, useState } from 'react'
import { api } from '../api.js'

export default function Profile() {
  const [id, setId] = useState(3)
  const [person, setPerson] = useState()

  useEffect(() => {
    api(`/people/${id}`).then((loaded) => {
      setPerson(loaded)
    })
  }, [id])

  return (
    <>
      {['Ada', 'Bo', 'Cy'].map((name, index) => (
        <button key={name} aria-pressed={id === index + 1} onClick={() => setId(index + 1)}>
          {name}
        </button>
      ))}
      <p>{person && `Person ${id} is ${person.name}, ${person.job}`}</p>
    </>
  )
}
